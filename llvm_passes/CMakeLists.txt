find_library(LLVM_LIBRARY LLVM-19 REQUIRED)

add_library(HipspirePasses SHARED
  address_queries.cpp
  atomics.cpp
  check.cpp
  classify.cpp
  contraction.cpp
  dynamic_shared.cpp
  exact_division.cpp
  force_inline.cpp
  front_end.cpp
  function_pointers.cpp
  grid_state.cpp
  implicit_synchronisation.cpp
  kernel_arguments.cpp
  link_library.cpp
  pipeline.cpp
  recursion.cpp
  restrict_pointers.cpp
  thread_exit.cpp
  to_spirv.cpp
  unused_parameters.cpp
  variables.cpp
  whole_blocks.cpp
  legalise/aggregate_results.cpp
  legalise/control_flow.cpp
  legalise/empty_assembly.cpp
  legalise/float_types.cpp
  legalise/intrinsics.cpp
  legalise/memory_intrinsics.cpp
  legalise/memory_types.cpp
  legalise/odd_integers.cpp
  legalise/type_rewriter.cpp
  legalise/vector_casts.cpp
  legalise/wide_integers.cpp
  lower/bit_tests.cpp
  lower/block_form.cpp
  lower/chains.cpp
  lower/cheap_sums.cpp
  lower/constant_memory.cpp
  lower/cuts.cpp
  lower/early_loads.cpp
  lower/pieces.cpp
  lower/rolled_loops.cpp
  lower/split_lane.cpp
  lower/to_nvptx.cpp
  lower/unrolling.cpp
  ptx/bits.cpp
  ptx/carry.cpp
  ptx/comparison.cpp
  ptx/conversion.cpp
  ptx/emitter.cpp
  ptx/inline_ptx.cpp
  ptx/integer.cpp
  ptx/matrix.cpp
  ptx/memory.cpp
  ptx/parser.cpp
  ptx/real.cpp
  ptx/registers.cpp
  ptx/threads.cpp
  ptx/video.cpp
  support/address_spaces.cpp
  support/divergence.cpp
  support/hidden_parameter.cpp
  support/imports.cpp
  support/ir.cpp
  support/records.cpp
  support/scopes.cpp)
target_include_directories(HipspirePasses PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(HipspirePasses PUBLIC "${LLVM_LIBRARY}" hipspire_formats)
target_link_options(HipspirePasses PRIVATE LINKER:--no-undefined)
# The passes' time goes into LLVM itself, so optimising them further would only slow the build.
target_compile_options(HipspirePasses PRIVATE $<$<CONFIG:Release>:-O1>)
