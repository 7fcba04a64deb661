# hipcc looks for the headers beside its own folder.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include/hip" "${PROJECT_BINARY_DIR}/include/hip" SYMBOLIC)

add_library(hip_headers INTERFACE)
target_include_directories(hip_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
