// NVTX's annotations. They are for a profiler, and without one NVTX itself does nothing, as here.
#ifndef HIPSPIRE_NVTX3_NVTOOLSEXT_H
#define HIPSPIRE_NVTX3_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

/// What pushing and popping return when nothing counts the depth.
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
    const wchar_t* unicode;
    nvtxStringHandle_t registered;
  } message;
} nvtxEventAttributes_t;

#define HIPSPIRE_NVTX(Result, name, value, ...) \
  static __inline__ Result nvtx##name(__VA_ARGS__) { return value; }
#define HIPSPIRE_DOMAIN nvtxDomainHandle_t domain
#define HIPSPIRE_EVENT const nvtxEventAttributes_t* event

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
HIPSPIRE_NVTX(void, Initialize, , const void* reserved)
HIPSPIRE_NVTX(void, MarkA, , const char* message)
HIPSPIRE_NVTX(void, MarkW, , const wchar_t* message)
HIPSPIRE_NVTX(void, MarkEx, , HIPSPIRE_EVENT)
HIPSPIRE_NVTX(nvtxRangeId_t, RangeStartA, 0, const char* message)
HIPSPIRE_NVTX(nvtxRangeId_t, RangeStartW, 0, const wchar_t* message)
HIPSPIRE_NVTX(nvtxRangeId_t, RangeStartEx, 0, HIPSPIRE_EVENT)
HIPSPIRE_NVTX(void, RangeEnd, , nvtxRangeId_t range)
HIPSPIRE_NVTX(int, RangePushA, NVTX_NO_PUSH_POP_TRACKING, const char* message)
HIPSPIRE_NVTX(int, RangePushW, NVTX_NO_PUSH_POP_TRACKING, const wchar_t* message)
HIPSPIRE_NVTX(int, RangePushEx, NVTX_NO_PUSH_POP_TRACKING, HIPSPIRE_EVENT)
HIPSPIRE_NVTX(int, RangePop, NVTX_NO_PUSH_POP_TRACKING, void)
HIPSPIRE_NVTX(void, NameCategoryA, , uint32_t category, const char* name)
HIPSPIRE_NVTX(void, NameOsThreadA, , uint32_t thread, const char* name)
HIPSPIRE_NVTX(nvtxDomainHandle_t, DomainCreateA, NULL, const char* name)
HIPSPIRE_NVTX(void, DomainDestroy, , HIPSPIRE_DOMAIN)
HIPSPIRE_NVTX(nvtxStringHandle_t, DomainRegisterStringA, NULL, HIPSPIRE_DOMAIN, const char* text)
HIPSPIRE_NVTX(void, DomainNameCategoryA, , HIPSPIRE_DOMAIN, uint32_t category, const char* name)
HIPSPIRE_NVTX(void, DomainMarkEx, , HIPSPIRE_DOMAIN, HIPSPIRE_EVENT)
HIPSPIRE_NVTX(nvtxRangeId_t, DomainRangeStartEx, 0, HIPSPIRE_DOMAIN, HIPSPIRE_EVENT)
HIPSPIRE_NVTX(void, DomainRangeEnd, , HIPSPIRE_DOMAIN, nvtxRangeId_t range)
HIPSPIRE_NVTX(int, DomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING, HIPSPIRE_DOMAIN, HIPSPIRE_EVENT)
HIPSPIRE_NVTX(int, DomainRangePop, NVTX_NO_PUSH_POP_TRACKING, HIPSPIRE_DOMAIN)
#pragma GCC diagnostic pop

#undef HIPSPIRE_EVENT
#undef HIPSPIRE_DOMAIN
#undef HIPSPIRE_NVTX

#define nvtxMark nvtxMarkA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
