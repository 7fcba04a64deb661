target_sources(HipspirePasses PRIVATE
  bit_tests.cpp
  block_size_first.cpp
  cache_hints.cpp
  cheap_sums.cpp
  constant_memory.cpp
  early_loads.cpp
  native_instructions.cpp
  short_branches.cpp
  sine_and_cosine.cpp
  to_nvptx.cpp
  unrolling.cpp)
