find_library(XXHASH libxxhash.a REQUIRED)
add_library(hipspire_formats STATIC cache.cpp code_text.cpp fat_binary.cpp module_record.cpp)
target_link_libraries(hipspire_formats
  PUBLIC hipspire_support PRIVATE nlohmann_json::nlohmann_json "${XXHASH}")

find_library(ZSTD zstd REQUIRED)
add_library(hipspire_hipcap STATIC hipcap.cpp hipcap_reader.cpp hipcap_writer.cpp)
target_link_libraries(hipspire_hipcap
  PUBLIC hipspire_formats PRIVATE nlohmann_json::nlohmann_json "${ZSTD}")
