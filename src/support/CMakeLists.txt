add_library(hipspire_support STATIC
  background_processes.cpp files.cpp installation.cpp log.cpp make_rule.cpp peek.cpp process.cpp
  server_process.cpp settings.cpp shared_library.cpp)
target_include_directories(hipspire_support PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(hipspire_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HIPSPIRE_VERSION=\"${PROJECT_VERSION}\"")
