find_library(CLANG_LIBRARY clang-cpp REQUIRED)

add_library(HipspireFrontEnd MODULE
  bodies.cpp diagnostics.cpp execution_spaces.cpp implied_headers.cpp plugin.cpp spellings.cpp
  token_filter.cpp)
target_link_libraries(HipspireFrontEnd PRIVATE "${CLANG_LIBRARY}" "${LLVM_LIBRARY}" hipspire_support)
target_link_options(HipspireFrontEnd PRIVATE LINKER:--no-undefined)
target_compile_options(HipspireFrontEnd PRIVATE $<$<CONFIG:Release>:-O1>)
