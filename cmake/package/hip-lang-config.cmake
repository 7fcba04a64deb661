# CMake's HIP language loads this. It needs no target: the compiler brings the headers and the runtime.
set(hip-lang_FOUND TRUE)
