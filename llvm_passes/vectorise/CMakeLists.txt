# Not among HipspirePasses: only hipspire-jit needs it, and stored code does not depend on it.
add_library(hipspire_vectoriser STATIC
  block_order.cpp divergence.cpp division.cpp entry.cpp grid_stride.cpp inlining.cpp
  interleave_locals.cpp magic_division.cpp meets.cpp narrow_indices.cpp
  nvidia_arithmetic.cpp permutes.cpp row_guesses.cpp shape.cpp store_forwarding.cpp
  thread_function.cpp warp_loop.cpp widen_calls.cpp widen_control.cpp widen_each_lane.cpp widen_groups.cpp
  widen_memory.cpp widen_runs.cpp widen_values.cpp widen_warps.cpp)
target_link_libraries(hipspire_vectoriser PUBLIC HipspirePasses)
target_compile_options(hipspire_vectoriser PRIVATE $<$<CONFIG:Release>:-O1>)
