// The host API from C, and from C++ under a compiler that knows nothing of HIP.

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

int main(void) {
  const int sent[2] = {3, 4};
  int received[2] = {0, 0};
  void* memory = NULL;
  hipDeviceProp_t device;
  int major = 0;
  int minor = 0;
  return hipGetDeviceProperties(&device, 0) != hipSuccess || device.warpSize != 32 ||
         hipMalloc(&memory, sizeof sent) != hipSuccess ||
         hipMemcpy(memory, sent, sizeof sent, hipMemcpyHostToDevice) != hipSuccess ||
         hipMemcpy(received, memory, sizeof sent, hipMemcpyDeviceToHost) != hipSuccess ||
         hipFree(memory) != hipSuccess || received[1] != 4 ||
         hiprtcVersion(&major, &minor) != HIPRTC_SUCCESS || major != HIP_VERSION_MAJOR;
}
