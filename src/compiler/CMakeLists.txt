# All that holds LLVM beside the passes, with one folder for each target.
add_library(hipspire_llvm_support OBJECT llvm_support.cpp)
target_link_libraries(hipspire_llvm_support PUBLIC HipspirePasses)

add_library(hipspire_name_probes STATIC name_probes.cpp)
target_link_libraries(hipspire_name_probes PUBLIC HipspirePasses)

add_library(hipspire_specialising STATIC spirv/specialisation.cpp variant_job.cpp)
target_link_libraries(hipspire_specialising PUBLIC HipspirePasses hipspire_spirv)

add_library(hipspire_lowering STATIC
  ptx/driver_module.cpp ptx/cuda_toolkit.cpp ptx/ptx.cpp ptx/variants.cpp
  spirv/block_form.cpp spirv/emulation.cpp spirv/llvmpipe.cpp spirv/pocl_cuda.cpp spirv/flat_block.cpp spirv/subgroup_form.cpp)
target_link_libraries(hipspire_lowering PUBLIC HipspirePasses hipspire_backend hipspire_specialising)
add_dependencies(hipspire_lowering cooperative-bitcode parallel-bitcode ptx-bitcode serial-bitcode
  libdevice-bitcode soft_double-bitcode subgroups-bitcode)

add_subdirectory(cpu)
add_subdirectory(frontend)
add_subdirectory(plugin)
