hipspire_add_program(matrices SHARED SOURCES matrices.hip)

hipspire_add_program(clblast_interop SOURCES clblast_interop.cpp LIBRARIES matrices clblast OpenCL)
hipspire_add_device_test(clblast_interop)

set(blas)
if(HIPSPIRE_ONEMATH)
  set(blas -DWITH_ONEMATH -isystem "${HIPSPIRE_ONEMATH}/include" "-L${HIPSPIRE_ONEMATH}/lib"
    "-Wl,-rpath,${HIPSPIRE_ONEMATH}/lib" -lonemath)
elseif(HIPSPIRE_ONEMKL)
  set(blas -DWITH_ONEMKL -isystem "${HIPSPIRE_ONEMKL}/include" "-L${HIPSPIRE_ONEMKL}/lib"
    "-Wl,-rpath,${HIPSPIRE_ONEMKL}/lib" -lmkl_sycl_blas -lmkl_intel_ilp64 -lmkl_sequential -lmkl_core)
endif()
hipspire_add_sycl_test(sycl_chip_interop LIBRARIES matrices FLAGS -lOpenCL)
hipspire_add_sycl_test(sycl_chip_interop_usm LIBRARIES matrices LEVEL_ZERO)
# DPC++'s own kernel for a rounded range is invalid SPIR-V, which the Level Zero test driver refuses.
hipspire_add_sycl_test(hip_sycl_interop LIBRARIES matrices FLAGS ${blas} -fsycl-range-rounding=disable LEVEL_ZERO)
hipspire_add_sycl_test(hip_sycl_interop_no_buffers LIBRARIES matrices FLAGS ${blas} LEVEL_ZERO)
