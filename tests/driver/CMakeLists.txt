include(../lit.cmake)
hipspire_add_lit_suite(driver)
