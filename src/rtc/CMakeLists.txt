target_sources(hipspire_core PRIVATE bare_language.cpp compiler.cpp)
