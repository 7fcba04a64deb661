target_sources(HipspirePasses PRIVATE
  address_queries.cpp
  approximations.cpp
  calling_convention.cpp
  contraction.cpp
  force_inline.cpp
  front_end.cpp
  index_variables.cpp
  keep_variables.cpp
  link_library.cpp
  long_double.cpp
  member_arrays.cpp
  nvvm_builtins.cpp
  restrict_pointers.cpp)
