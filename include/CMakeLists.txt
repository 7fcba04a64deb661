# The CUDA headers. Links to them, and the generated names, go where the tools look for headers.
find_program(HIPSPIRE_PYTHON python3 HINTS "${HIPSPIRE_TOOLCHAIN_BIN}" REQUIRED)
set(include_dir "${PROJECT_BINARY_DIR}/include")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.h *.hpp *.def)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  file(MAKE_DIRECTORY "${include_dir}/${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${include_dir}/${header}" SYMBOLIC)
  install(FILES "${header}" DESTINATION "include/${folder}")
endforeach()

# Parts of cuda_runtime.h that programs include by themselves.
foreach(part builtin_types channel_descriptor common_functions cuda_device_runtime_api
    cuda_profiler_api cuda_texture_types device_atomic_functions device_double_functions
    device_functions device_launch_parameters device_types driver_functions host_config host_defines math_functions
    sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics sm_32_atomic_functions sm_32_intrinsics
    sm_35_atomic_functions sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics
    surface_functions surface_indirect_functions surface_types texture_fetch_functions
    texture_indirect_functions texture_types vector_functions vector_types)
  file(CREATE_LINK cuda_runtime.h "${include_dir}/${part}.h" SYMBOLIC)
  install(FILES "${include_dir}/${part}.h" DESTINATION include)
endforeach()

# Thrust, CUB and libcu++ are NVIDIA's release, as the toolchain has it.
foreach(folder cub cuda nv thrust)
  file(CREATE_LINK "${HIPSPIRE_TOOLCHAIN}/include/${folder}" "${include_dir}/${folder}" SYMBOLIC)
  install(DIRECTORY "${HIPSPIRE_TOOLCHAIN}/include/${folder}" DESTINATION include)
endforeach()

# hipCUB has a header for each of CUB's.
foreach(level block device iterator thread warp)
  file(GLOB parts RELATIVE "${HIPSPIRE_TOOLCHAIN}/include/cub" "${HIPSPIRE_TOOLCHAIN}/include/cub/${level}/*.cuh")
  list(TRANSFORM parts REPLACE "(.+)\\.cuh" "${include_dir}/hipcub/\\1.hpp")
  file(MAKE_DIRECTORY "${include_dir}/hipcub/${level}")
  foreach(part IN LISTS parts)
    file(CREATE_LINK ../hipcub.hpp "${part}" SYMBOLIC)
  endforeach()
  install(FILES ${parts} DESTINATION include/hipcub/${level})
endforeach()

set(hip_dir "${PROJECT_SOURCE_DIR}/HIP/include/hip")
file(GLOB_RECURSE hip_headers CONFIGURE_DEPENDS "${hip_dir}/*")
set(generated runtime driver rtc constant half bfloat16 fp8)
list(TRANSFORM generated REPLACE ".+" "${include_dir}/hipspire/cuda/\\0_names.inc")
add_custom_command(
  OUTPUT ${generated}
  COMMAND "${HIPSPIRE_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/generate_names.py" "${hip_dir}"
          "${include_dir}/hipspire/cuda"
  DEPENDS generate_names.py hipspire/cuda/runtime_errors.def ${hip_headers}
  COMMENT "Making the CUDA names"
  VERBATIM)
add_custom_target(cuda-names DEPENDS ${generated})
add_dependencies(toolchain cuda-names)
add_dependencies(generated-sources cuda-names)
install(FILES ${generated} DESTINATION include/hipspire/cuda)
