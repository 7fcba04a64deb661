# Intel's DPC++ compiler and its OpenCL CPU runtime, for the SYCL tests. Their licence is proprietary.
name: hipspire-dpcpp
channels:
  - conda-forge
dependencies:
  - dpcpp_impl_linux-64=2025.3.2
  - intel-opencl-rt=2025.3.2
  - libstdcxx-devel_linux-64=13
  - libgcc-devel_linux-64=13
  - gxx_impl_linux-64=13
  - sysroot_linux-64=2.28
