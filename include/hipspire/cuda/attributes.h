// The device attributes that HIP lacks. Each is the place of a field of the device's properties.
#ifndef HIPSPIRE_CUDA_ATTRIBUTES_H
#define HIPSPIRE_CUDA_ATTRIBUTES_H

#include <hip/hip_runtime_api.h>

#define HIPSPIRE_FIRST_PROPERTY 0x3000
#define HIPSPIRE_PROPERTY(field) \
  ((hipDeviceAttribute_t)(HIPSPIRE_FIRST_PROPERTY + offsetof(hipDeviceProp_t, field)))

static __inline__ hipError_t hipspireDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute,
                                                        int device) {
  const size_t offset = (size_t)attribute - HIPSPIRE_FIRST_PROPERTY;
  hipDeviceProp_t properties;
  hipError_t status;
  if (!value || offset > sizeof(properties) - sizeof(int)) {
    return hipDeviceGetAttribute(value, attribute, device);
  }
  status = hipGetDeviceProperties(&properties, device);
  if (status == hipSuccess) memcpy(value, (const char*)&properties + offset, sizeof(int));
  return status;
}

#endif
