add_library(hipspire_driver STATIC
  dependencies.cpp execution.cpp gcc_flags.cpp job.cpp link_plan.cpp messages.cpp nvcc_options.cpp
  object_files.cpp options.cpp plan.cpp prelude_cache.cpp relocatable_code.cpp response_files.cpp
  stages.cpp tag_bridge.cpp vendor_toolkits.cpp)
set_source_files_properties(tag_bridge.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/generated")
add_dependencies(hipspire_driver cuda-names)
# Static libraries, because loading all of LLVM would slow every start. The parts of the object
# library that need the rest of LLVM are not called, and the linker drops them.
target_link_libraries(hipspire_driver PUBLIC hipspire_formats PRIVATE Threads::Threads)
foreach(part Object BinaryFormat TargetParser Support Demangle)
  find_library(LLVM_${part}_LIBRARY libLLVM${part}.a REQUIRED)
  target_link_libraries(hipspire_driver PRIVATE "${LLVM_${part}_LIBRARY}")
endforeach()
target_link_options(hipspire_driver INTERFACE LINKER:--gc-sections)
# The driver waits for other programs, so optimising it further would only slow the build.
target_compile_options(hipspire_driver PUBLIC $<$<CONFIG:Release>:-O1>)

# For links by a g++ that is older than the toolchain's.
add_library(libstdcxx_additions STATIC libstdcxx_additions.cpp)
set_target_properties(libstdcxx_additions PROPERTIES
  OUTPUT_NAME stdcxx_additions ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/hipspire")
add_dependencies(toolchain libstdcxx_additions)


add_executable(hipcc hipcc.cpp)
target_link_libraries(hipcc PRIVATE hipspire_driver hip_headers)
add_executable(cucc cucc.cpp)
target_include_directories(cucc PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(cucc PRIVATE hipspire_driver)
add_executable(hipconfig hipconfig.cpp)
target_link_libraries(hipconfig PRIVATE hipspire_driver hip_headers)
add_dependencies(toolchain cucc hipconfig)

# Whatever hipcc compiled is out of date when this file is newer.
add_custom_command(
  OUTPUT "${HIPSPIRE_COMPILER_STAMP}"
  COMMAND "${CMAKE_COMMAND}" -E touch "${HIPSPIRE_COMPILER_STAMP}"
  DEPENDS hipcc hipspire-device-link HipspireClang HipspireFrontEnd HipspirePasses
          portable-bitcode "${PROJECT_BINARY_DIR}/lib/hipspire/portable.bc"
  COMMENT "The compiler is ready")
add_custom_target(compiler-stamp DEPENDS "${HIPSPIRE_COMPILER_STAMP}")
add_dependencies(compiler compiler-stamp hipspire-lower)
