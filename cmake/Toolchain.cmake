# Finds the packages of environment.yml and sets what every target shares.

find_program(HIPSPIRE_TRANSLATOR llvm-spirv-19 REQUIRED)
cmake_path(GET HIPSPIRE_TRANSLATOR PARENT_PATH HIPSPIRE_TOOLCHAIN_BIN)
cmake_path(GET HIPSPIRE_TOOLCHAIN_BIN PARENT_PATH HIPSPIRE_TOOLCHAIN)
list(PREPEND CMAKE_PREFIX_PATH "${HIPSPIRE_TOOLCHAIN}")
find_program(HIPSPIRE_CLANG clang++-19 HINTS "${HIPSPIRE_TOOLCHAIN_BIN}" REQUIRED)

find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC) # so that programs and libraries share precompiled headers
add_compile_options(-Wall -Wextra -pthread)
include_directories(SYSTEM "${HIPSPIRE_TOOLCHAIN}/include")
link_directories("${HIPSPIRE_TOOLCHAIN}/lib")
# The linker would look for a library's own dependencies under its sysroot.
add_link_options("LINKER:-rpath-link,${HIPSPIRE_TOOLCHAIN}/lib")

# The build tree has the shape of an installed one, so the tools find each other the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib" "${HIPSPIRE_TOOLCHAIN}/lib")
# An installed tree reaches the toolchain through one link, which a package replaces.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib" "$ORIGIN/../libexec/hipspire/toolchain/lib")

find_program(HIPSPIRE_CCACHE ccache)
if(HIPSPIRE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, checkouts in different places share their results. In depend mode a miss
  # does not run the preprocessor twice.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${HIPSPIRE_CCACHE}" "base_dir=${PROJECT_SOURCE_DIR}"
    depend_mode=true sloppiness=pch_defines,time_macros pch_external_checksum=true)
endif()
