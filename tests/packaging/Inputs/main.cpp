// Host code, for any compiler.

#include <hip/hip_runtime_api.h>

#include <cstdio>

void launchScale(int* value);

int main() {
  int value = 7;
  int* onDevice = nullptr;
  hipMalloc(&onDevice, sizeof(value));
  hipMemcpy(onDevice, &value, sizeof(value), hipMemcpyHostToDevice);
  launchScale(onDevice);
  hipMemcpy(&value, onDevice, sizeof(value), hipMemcpyDeviceToHost);
  std::printf("%d\n", value);
}
