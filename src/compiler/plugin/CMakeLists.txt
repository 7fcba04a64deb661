find_library(CLANG_LIBRARY clang-cpp REQUIRED)

add_library(HipspireClang MODULE agreement.cpp host_passes.cpp host_unions.cpp)
target_link_libraries(HipspireClang PRIVATE "${CLANG_LIBRARY}" "${LLVM_LIBRARY}" hipspire_support)
target_link_options(HipspireClang PRIVATE LINKER:--no-undefined)
target_compile_options(HipspireClang PRIVATE $<$<CONFIG:Release>:-O1>)
