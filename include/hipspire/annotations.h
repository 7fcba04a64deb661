// What the NVTX and ROCTX headers call. The references are weak, so in a program without the
// runtime library these do nothing.
#ifndef HIPSPIRE_ANNOTATIONS_H
#define HIPSPIRE_ANNOTATIONS_H

#include <stdint.h>

/// What pushing and popping return when nothing counts the depth.
#define HIPSPIRE_UNTRACKED_DEPTH (-2)

static void hipspireWeakMark(const char*) __attribute__((weakref("hipspireMark")));
static int hipspireWeakPush(const char*) __attribute__((weakref("hipspireRangePush")));
static int hipspireWeakPop(void) __attribute__((weakref("hipspireRangePop")));
static uint64_t hipspireWeakStart(const char*) __attribute__((weakref("hipspireRangeStart")));
static void hipspireWeakStop(uint64_t) __attribute__((weakref("hipspireRangeStop")));

static __inline__ void hipspireAnnotateMark(const char* text) {
  if (hipspireWeakMark) hipspireWeakMark(text);
}

static __inline__ int hipspireAnnotatePush(const char* text) {
  return hipspireWeakPush ? hipspireWeakPush(text) : HIPSPIRE_UNTRACKED_DEPTH;
}

static __inline__ int hipspireAnnotatePop(void) {
  return hipspireWeakPop ? hipspireWeakPop() : HIPSPIRE_UNTRACKED_DEPTH;
}

static __inline__ uint64_t hipspireAnnotateStart(const char* text) {
  return hipspireWeakStart ? hipspireWeakStart(text) : 0;
}

static __inline__ void hipspireAnnotateStop(uint64_t range) {
  if (hipspireWeakStop) hipspireWeakStop(range);
}

#endif
