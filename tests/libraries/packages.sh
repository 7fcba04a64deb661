#!/usr/bin/env bash
# usage: packages.sh PREFIX CMAKE. Programs find the libraries by their vendors' names: with -l, as
# CMake packages, and by soname.
set -euo pipefail
prefix=$1 cmake=$2
source=$(realpath "$(dirname "$0")/hip_names.c")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >version.c <<'END'
#include <cublas_v2.h>
#include <dlfcn.h>

int main(int count, char** sonames) {
  for (int i = 1; i < count; ++i) {
    if (dlopen(sonames[i], RTLD_NOW) == NULL) return 1;
  }
  int major = 0;
  return cublasGetProperty(MAJOR_VERSION, &major) != 0 || major != CUBLAS_VER_MAJOR;
}
END
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(Names C CXX)
foreach(package hipblas hipcub hipfft hiprand hipsolver hipsparse rocblas rocfft rocprim rocrand
    rocsolver rocsparse rocthrust)
  find_package(\${package} REQUIRED)
endforeach()
add_executable(names "$source")
target_link_libraries(names roc::hipblas hip::hipcub hip::hipfft hip::hiprand roc::hipsolver
  roc::hipsparse roc::rocblas roc::rocfft roc::rocprim roc::rocrand roc::rocsolver
  roc::rocsparse roc::rocthrust)
find_package(CUDAToolkit REQUIRED)
add_executable(version version.c)
target_link_libraries(version CUDA::cublas CUDA::cublasLt CUDA::cufft CUDA::curand CUDA::cusolver
  CUDA::cusparse)
END
"$cmake" -G Ninja -B build -DCMAKE_PREFIX_PATH="$prefix" \
  -DCUDAToolkit_ROOT="$prefix/libexec/hipspire/cuda"
"$cmake" --build build
build/names
build/version
"$prefix/bin/hipcc" "$(find build -name hip_names.c.o)" -lhipblas -lhipfft -lhiprand -lhipsolver -lhipsparse -o linked
./linked

"$prefix/bin/cucc" version.c -lcublas -lcublasLt -lcufft -lcurand -lcusolver -lcusparse -o version
./version "$prefix"/libexec/hipspire/cuda/lib64/lib{cublas.so.12,cufft.so.11,curand.so.10}

# Old Makefiles ask for C++11.
cat >old.cu <<END
#include <curand_kernel.h>
__global__ void draw(curandState* pseudo, curandStateSobol32* quasi, double* out) {
  *out = curand(pseudo) + curand_normal(pseudo) + curand_normal_double(quasi);
}
END
"$prefix/bin/cucc" -std=c++11 -c old.cu
