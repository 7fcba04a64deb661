find_program(HIPSPIRE_LLVM_LINK llvm-link-19 HINTS "${HIPSPIRE_TOOLCHAIN_BIN}" REQUIRED)
set(library_dir "${PROJECT_BINARY_DIR}/lib/hipspire")
file(MAKE_DIRECTORY "${library_dir}")

# Compiles one source of this folder to bitcode, and sets `bitcode` to the result.
function(compile_to_bitcode source)
  # Some sources serve two targets.
  string(REGEX MATCH "--target=nvptx" target "${ARGN}")
  string(REGEX REPLACE "[^a-z0-9]" "_" name "${source}${target}")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
  add_custom_command(
    OUTPUT "${output}"
    # The level comes first, since a later one would turn the vectorisers on again.
    COMMAND "${HIPSPIRE_CLANG}" -O2 ${ARGN} -Wall -Wextra -Werror -fno-strict-aliasing -emit-llvm
            "-I${PROJECT_SOURCE_DIR}" "-I${PROJECT_SOURCE_DIR}/src" -MD -MF "${output}.d"
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${output}"
    DEPENDS "${source}"
    DEPFILE "${output}.d"
    COMMENT "Building device library ${source}"
    VERBATIM)
  set(bitcode "${output}" PARENT_SCOPE)
endfunction()

# Links the sources that match a pattern into lib/hipspire/<name>.bc.
function(add_bitcode_library name pattern)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${pattern})
  set(parts)
  foreach(source IN LISTS sources)
    compile_to_bitcode("${source}" ${ARGN})
    list(APPEND parts "${bitcode}")
  endforeach()
  add_custom_command(
    OUTPUT "${library_dir}/${name}.bc"
    COMMAND "${HIPSPIRE_LLVM_LINK}" ${parts} -o "${library_dir}/${name}.bc"
    DEPENDS ${parts}
    VERBATIM)
  add_custom_target(${name}-bitcode DEPENDS "${library_dir}/${name}.bc")
endfunction()

set(c_flags -xc -std=c17 -ffreestanding -fconvergent-functions -ffp-contract=off)
set(spirv_flags --target=spirv64 -fno-vectorize -fno-slp-vectorize -fno-jump-tables)

# Linked into every module before the passes run.
add_bitcode_library(portable "portable/*.hip"
  -xhip -std=c++20 --offload=spirv64 --cuda-device-only -nogpulib -nogpuinc -fgpu-rdc
  -Xclang -triple -Xclang nvptx64-nvidia-cuda -Xclang -disable-llvm-passes
  "-I${PROJECT_SOURCE_DIR}/HIP/include" -include hip/detail/prelude.h)

# Linked by hipspire-lower.
set(ptx_flags ${c_flags}
  --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx70 -nocudalib -Wno-unknown-cuda-version
  -Wno-unused-command-line-argument -Xclang -target-feature -Xclang +ptx70 -Xclang -disable-llvm-passes)
add_bitcode_library(ptx "*/ptx.c" ${ptx_flags})
add_bitcode_library(libdevice "libdevice/*.c;soft_double/*.c" ${ptx_flags} -fno-math-errno)
foreach(scheduler serial parallel subgroups)
  add_bitcode_library(${scheduler} "block_form/${scheduler}.c" ${c_flags} ${spirv_flags})
endforeach()
# Unoptimised, since LLVM would make operations on doubles of the integer code.
add_bitcode_library(soft_double "soft_double/*.c" ${c_flags} ${spirv_flags}
  -Xclang -disable-llvm-passes)

# The emulations in which threads wait for each other, for forms that replace the warp imports.
add_bitcode_library(cooperative "barrier/counters.c;matrix/doubles.c;matrix/shuffles.c"
  ${c_flags} ${spirv_flags})

# Embedded in the runtime, and linked on the user's machine.
set(table "${PROJECT_SOURCE_DIR}/src/abi/variants.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(STRINGS "${table}" rows REGEX "^VARIANT")
set(variants)
set(cpu_parts)
foreach(row IN LISTS rows)
  string(REGEX MATCH "^VARIANT\\(([a-z0-9_]+), ([a-z0-9_]+)" _ "${row}")
  set(stem "${CMAKE_MATCH_1}/${CMAKE_MATCH_2}")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_MATCH_1}_${CMAKE_MATCH_2}.spv")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${stem}.cl")
    compile_to_bitcode("${stem}.cl" -xcl -cl-std=CL3.0 -ffp-contract=off ${spirv_flags})
  else()
    compile_to_bitcode("${stem}.c" ${c_flags} ${spirv_flags})
  endif()
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${HIPSPIRE_TRANSLATOR}" --spirv-max-version=1.3
            --spirv-ext=+SPV_EXT_shader_atomic_float_add "${bitcode}" -o "${output}"
    DEPENDS "${bitcode}"
    VERBATIM)
  list(APPEND variants "${output}")
  if(NOT row MATCHES "Float16|VARIANT\\((thread|warp|atomic),")
    list(PREPEND cpu_parts "${bitcode}")
  endif()
endforeach()
add_custom_target(variants DEPENDS ${variants})
set(HIPSPIRE_VARIANT_FILES ${variants} PARENT_SCOPE)

# Linked by hipspire-jit: the variants, of which an earlier row wins, and over them each cpu.c.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */cpu.c)
foreach(source IN LISTS sources)
  compile_to_bitcode("${source}" ${c_flags} -fno-math-errno
    -fno-vectorize -fno-slp-vectorize -fno-jump-tables)
  list(APPEND cpu_parts "${bitcode}")
endforeach()
list(TRANSFORM cpu_parts PREPEND "--override=" OUTPUT_VARIABLE overrides)
list(GET cpu_parts -1 first)
add_custom_command(
  OUTPUT "${library_dir}/cpu.bc"
  COMMAND "${HIPSPIRE_LLVM_LINK}" --suppress-warnings "${first}" ${overrides} -o "${library_dir}/cpu.bc"
  DEPENDS ${cpu_parts}
  VERBATIM)
add_custom_target(cpu-bitcode DEPENDS "${library_dir}/cpu.bc")
add_dependencies(cpu-bitcode variants)
