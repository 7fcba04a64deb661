include(../lit.cmake)
hipspire_add_lit_suite(refusals)
