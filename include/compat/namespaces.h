// CCCL 2.8 would expand these words in the names of its inline namespaces, which CUDA 12.4's does
// not. It has no guard, so that it also sees the words that were defined since it was last read.
#if defined(THRUST) || defined(SM) || defined(NS)
#define THRUST_DISABLE_ABI_NAMESPACE
#define THRUST_IGNORE_ABI_NAMESPACE_ERROR
#endif
#if defined(CUB) || defined(SM)
#define CUB_DISABLE_NAMESPACE_MAGIC
#define CUB_IGNORE_NAMESPACE_MAGIC_ERROR
#endif
