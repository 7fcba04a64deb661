target_sources(HipspirePasses PRIVATE
  block_form.cpp
  convergence.cpp
  cuts.cpp
  exits_first.cpp
  implicit_synchronisation.cpp
  neighbour_exchanges.cpp
  polling_loops.cpp
  regions.cpp
  rolled_loops.cpp
  shared_barriers.cpp
  warp_indices.cpp)
