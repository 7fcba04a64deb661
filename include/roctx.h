// ROCTX's annotations, which HIPSPIRE_TRACE shows. They need no library.
#ifndef HIPSPIRE_ROCTX_H
#define HIPSPIRE_ROCTX_H

#include <hipspire/annotations.h>

typedef uint64_t roctx_range_id_t;

static __inline__ void roctxMarkA(const char* text) { hipspireAnnotateMark(text); }
static __inline__ int roctxRangePushA(const char* text) { return hipspireAnnotatePush(text); }
static __inline__ int roctxRangePop(void) { return hipspireAnnotatePop(); }
static __inline__ void roctxRangeStop(roctx_range_id_t range) { hipspireAnnotateStop(range); }
static __inline__ roctx_range_id_t roctxRangeStartA(const char* text) {
  return hipspireAnnotateStart(text);
}

#define roctxMark roctxMarkA
#define roctxRangePush roctxRangePushA
#define roctxRangeStart roctxRangeStartA

#endif
