# The maths libraries: one shared library, with links under CUDA's and ROCm's names. It is a target
# of its own, so that the compiler and the runtime can be built without it.

find_program(HIPSPIRE_PYTHON python3 HINTS "${HIPSPIRE_TOOLCHAIN_BIN}" REQUIRED)
set(tree "${PROJECT_BINARY_DIR}")
set(declarations "${tree}/include/hipspire/math")
set(entries "${CMAKE_CURRENT_BINARY_DIR}/entries")

# What the tables make is written only when it changes, so no list of outputs could be kept current.
file(GLOB tables CONFIGURE_DEPENDS tables/*.table tables/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
execute_process(
  COMMAND "${HIPSPIRE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/tables/generate.py" code
          "${declarations}" "${entries}"
  COMMAND_ERROR_IS_FATAL ANY)
set(constants "${CMAKE_CURRENT_SOURCE_DIR}/rand/constants.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${constants}")

function(generate_constants kind path)
  if("${constants}" IS_NEWER_THAN "${path}")
    execute_process(COMMAND "${HIPSPIRE_PYTHON}" "${constants}" ${kind} OUTPUT_FILE "${path}"
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endfunction()

generate_constants(jumps "${declarations}/random_jumps.inc")
generate_constants(directions "${entries}/joe_kuo_directions.inc")
install(FILES rand/joe_kuo_directions.LICENSE DESTINATION share/doc/hipspire)
file(GLOB generated "${declarations}/*")
list(FILTER generated EXCLUDE REGEX "/random_(dev|dis|eng)") # links, which include/ installs
install(FILES ${generated} DESTINATION include/hipspire/math)

hipspire_add_program(hipspire-math SHARED RELEASED
  SOURCES
    common/context.cpp common/host_task.cpp common/numbers.cpp common/nvidia.cpp
    common/openblas.cpp common/status.cpp
    blas/factorisations.cpp blas/handle.cpp blas/level1.cpp blas/level2.cpp blas/level3.cpp
    blas/lt.cpp blas/operations.cpp blas/rocblas.cpp
    blas/gemm_kernels.hip blas/matrix_kernels.hip blas/vector_kernels.hip
    fft/plan.cpp fft/rocfft.cpp fft/transform.cpp fft/fft_kernels.hip
    rand/generator.cpp rand/sobol.cpp rand/rand_kernels.hip
    signal/arithmetic.hip
    solver/factorisations.cpp solver/rocsolver.cpp solver/spectra.cpp
    sparse/conversions.cpp sparse/descriptors.cpp sparse/pattern.cpp sparse/products.cpp
    sparse/triangles.cpp sparse/bands.cpp sparse/sweeps.cpp sparse/sparse_kernels.hip
  FLAGS -O3 -fvisibility=hidden "-I${PROJECT_SOURCE_DIR}/src"
  LIBRARIES hipspire_support)
target_include_directories(hipspire-math SYSTEM PUBLIC "${tree}/include")
target_include_directories(hipspire-math PRIVATE "${entries}")
# The host code only checks arguments and enqueues.
target_compile_options(hipspire-math PRIVATE -O1)
# nodelete: streams and graphs may still hold its tasks after a dlclose.
# Like the runtime it brings its own libstdc++, since an older g++ may link the program.
target_link_options(hipspire-math PRIVATE -static-libstdc++
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  LINKER:-Bsymbolic-functions LINKER:-z,defs LINKER:-z,nodelete)
# The later folders are for when it is loaded through one of the links.
set(search_path "$ORIGIN" "$ORIGIN/../../../../lib" "$ORIGIN/../../../../../../lib")
set_target_properties(hipspire-math PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${tree}/lib"
  BUILD_RPATH "${search_path};${HIPSPIRE_TOOLCHAIN}/lib"
  INSTALL_RPATH "${search_path};${CMAKE_INSTALL_RPATH}")
install(TARGETS hipspire-math LIBRARY DESTINATION lib)
add_custom_target(math-libraries)
add_dependencies(math-libraries hipspire-math)
add_dependencies(distribution math-libraries)

function(add_library_names folder)
  file(MAKE_DIRECTORY "${tree}/${folder}")
  foreach(soname IN LISTS ARGN ITEMS libhipspire-math.so)
    string(REGEX REPLACE "\\.[0-9]+$" "" link_name "${soname}")
    foreach(name ${soname} ${link_name})
      file(CREATE_LINK ../../../../lib/libhipspire-math.so "${tree}/${folder}/${name}" SYMBOLIC)
    endforeach()
  endforeach()
endfunction()

add_library_names(libexec/hipspire/cuda/lib64 libcublas.so.12 libcublasLt.so.12
  libcufft.so.11 libcurand.so.10 libcusolver.so.11 libcusparse.so.12 libnppc.so.12 libnpps.so.12)
# Makefiles link it because NVIDIA's cuSOLVER and cuSPARSE need it. Its own API is not here.
add_library_names(libexec/hipspire/cuda/lib64 libnvJitLink.so)
add_library_names(libexec/hipspire/rocm/lib libhipblas.so.3 libhipfft.so.0 libhiprand.so.1
  libhipsolver.so.1 libhipsparse.so.4 librocblas.so.5 librocfft.so.0 librocrand.so.1
  librocsolver.so.0 librocsparse.so.1)

include(CMakePackageConfigHelpers)

# add_rocm_package(NAME VERSION TARGET [LIBRARY])
function(add_rocm_package package version target)
  set(library ${ARGN})
  set(stem "${tree}/lib/cmake/${package}/${package}-config")
  configure_file(package-config.cmake.in "${stem}.cmake" @ONLY)
  write_basic_package_version_file("${stem}-version.cmake"
    VERSION ${version} COMPATIBILITY AnyNewerVersion)
endfunction()

add_rocm_package(hipblas 3.0.0 roc::hipblas libhipspire-math.so)
add_rocm_package(hipfft 1.0.20 hip::hipfft libhipspire-math.so)
add_rocm_package(hiprand 3.0.0 hip::hiprand libhipspire-math.so)
add_rocm_package(hipsolver 3.0.0 roc::hipsolver libhipspire-math.so)
add_rocm_package(hipsparse 4.0.0 roc::hipsparse libhipspire-math.so)
add_rocm_package(rocblas 5.0.0 roc::rocblas libhipspire-math.so)
add_rocm_package(rocfft 1.0.34 roc::rocfft libhipspire-math.so)
add_rocm_package(rocrand 4.0.0 roc::rocrand libhipspire-math.so)
add_rocm_package(rocsolver 3.30.0 roc::rocsolver libhipspire-math.so)
add_rocm_package(rocsparse 4.0.1 roc::rocsparse libhipspire-math.so)
# These are headers over CCCL.
add_rocm_package(hipcub 4.0.0 hip::hipcub)
add_rocm_package(rocprim 4.0.0 roc::rocprim)
add_rocm_package(rocthrust 4.0.0 roc::rocthrust)
