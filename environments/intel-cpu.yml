# Intel's OpenCL CPU runtime, for ./dev's --on intel-cpu. Its licence is proprietary.
name: hipspire-intel-cpu
channels:
  - conda-forge
dependencies:
  - intel-opencl-rt=2025.3.2
