# The suite again, with the runtime's sources compiled into it under sanitizers:
# programs/runtime_test_address (with UndefinedBehaviorSanitizer) and programs/runtime_test_thread.
# programs/cuda_test_address is the same for the tests of CUDA's APIs and of the maths libraries.
# None is built unless asked for; the target `sanitizers` builds them all.

function(sources_of result)
  set(all)
  foreach(part IN LISTS ARGN)
    get_target_property(sources ${part} SOURCES)
    get_target_property(folder ${part} SOURCE_DIR)
    list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
    list(APPEND all ${sources})
  endforeach()
  set(${result} ${all} PARENT_SCOPE)
endfunction()

sources_of(runtime_sources hipspire hipspire_core hipspire_kernels hipspire_services hipspire_backend)
# ThreadSanitizer has to see the guards of this file's statics.
set(variants "${PROJECT_SOURCE_DIR}/src/spirv/variants.cpp")
foreach(property OBJECT_DEPENDS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
  get_source_file_property(value "${variants}" TARGET_DIRECTORY hipspire_spirv ${property})
  set_source_files_properties("${variants}" PROPERTIES ${property} "${value}")
endforeach()
list(APPEND runtime_sources "${variants}")

# Fibres leave functions without returning, which would overflow ThreadSanitizer's call stack.
set_source_files_properties(
  "${PROJECT_SOURCE_DIR}/src/backend/cpu/block_runner.cpp"
  "${PROJECT_SOURCE_DIR}/src/backend/cpu/warp_scheduler.cpp"
  PROPERTIES COMPILE_OPTIONS "-fno-sanitize-thread-func-entry-exit;-Qunused-arguments")

get_target_property(kernels_object runtime_test SOURCES)
add_custom_target(sanitizers)

function(sanitise target checks)
  # A C caller can pass any number as an enumeration, and the API's job is to refuse it.
  target_compile_options(${target} PRIVATE
    -O0 -gline-tables-only -fsanitize=${checks} -fno-sanitize=enum -fno-sanitize-recover=all)
  target_link_options(${target} PRIVATE -fsanitize=${checks})
  # With exports, a library that a test opens calls this runtime and not the plain one.
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY "${programs}"
    EXPORT_COMPILE_COMMANDS OFF) # or the linter would check each source three times
endfunction()

function(add_sanitized_test kind checks)
  add_library(runtime_${kind} OBJECT EXCLUDE_FROM_ALL sanitizer_options.cpp ${runtime_sources})
  target_link_libraries(runtime_${kind} PUBLIC
    hip_headers hipspire_support hipspire_spirv $<LINK_ONLY:hipspire_core>)
  target_precompile_headers(runtime_${kind} PRIVATE "${PROJECT_SOURCE_DIR}/src/api/hip/api.h" <filesystem>)
  if(LEVEL_ZERO_INCLUDE_DIR)
    target_include_directories(runtime_${kind} SYSTEM PRIVATE "${LEVEL_ZERO_INCLUDE_DIR}")
    target_compile_definitions(runtime_${kind} PRIVATE HIPSPIRE_HAS_LEVEL_ZERO)
  endif()
  sanitise(runtime_${kind} ${checks})

  set(name runtime_test_${kind})
  add_executable(${name} EXCLUDE_FROM_ALL ${kernels_object})
  # So the tests' objects come last, and the linker keeps the checked copy of each inline function.
  target_link_libraries(${name} PRIVATE runtime_${kind} $<TARGET_OBJECTS:runtime_cases> GTest::gtest)
  sanitise(${name} ${checks})
  add_dependencies(${name} runtime_test)
  add_dependencies(sanitizers ${name})
endfunction()

add_sanitized_test(address address,undefined)
add_sanitized_test(thread thread)

sources_of(cuda_sources hipspire_cuda hipspire-math)
sources_of(random_tests math_library_tests)
list(FILTER random_tests INCLUDE REGEX "\\.o$")
add_executable(cuda_test_address EXCLUDE_FROM_ALL ${cuda_sources} ${random_tests})
target_include_directories(cuda_test_address PRIVATE $<TARGET_PROPERTY:hipspire-math,INCLUDE_DIRECTORIES>)
target_link_libraries(cuda_test_address PRIVATE runtime_address cuda_headers
  runtime_names driver_names nvrtc_names nvml_names
  $<TARGET_OBJECTS:cuda_api_cases> $<TARGET_OBJECTS:math_library_tests> GTest::gtest_main)
target_link_options(cuda_test_address PRIVATE --sysroot=/)
sanitise(cuda_test_address address,undefined)
add_dependencies(cuda_test_address cuda_api_test math_library_tests)
add_dependencies(sanitizers cuda_test_address)
