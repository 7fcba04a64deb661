find_library(SPIRV_TOOLS SPIRV-Tools REQUIRED)
find_library(SPIRV_TOOLS_LINK SPIRV-Tools-link REQUIRED)
find_library(XXHASH libxxhash.a REQUIRED)

# What the compiler and the runtime both need.
add_library(hipspire_formats STATIC fat_binary.cpp module.cpp module_record.cpp validate.cpp)
target_link_libraries(hipspire_formats
  PUBLIC hipspire_support
  PRIVATE nlohmann_json::nlohmann_json "${SPIRV_TOOLS}" "${XXHASH}")

add_library(hipspire_spirv STATIC cache.cpp feature_link.cpp variants.cpp)
target_link_libraries(hipspire_spirv PUBLIC hipspire_formats PRIVATE "${SPIRV_TOOLS_LINK}")
add_dependencies(hipspire_spirv variants)
set_source_files_properties(variants.cpp PROPERTIES
  OBJECT_DEPENDS "${HIPSPIRE_VARIANT_FILES}"
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}"
  COMPILE_DEFINITIONS "VARIANT_FOLDER=\"${PROJECT_BINARY_DIR}/bitcode\"")
