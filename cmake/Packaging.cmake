# What other build systems look for, the install rules, and CPack. The package files find the tree
# from their own place, so it can be moved, and the build tree serves as one too.

set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(tree "${PROJECT_BINARY_DIR}")

file(READ "${PROJECT_SOURCE_DIR}/HIP/include/hip/hip_version.h" version_header)
foreach(part MAJOR MINOR PATCH)
  string(REGEX MATCH "define HIP_VERSION_${part} ([0-9]+)" _ "${version_header}")
  list(APPEND HIP_VERSION "${CMAKE_MATCH_1}")
endforeach()
list(JOIN HIP_VERSION . HIP_VERSION)

include(CMakePackageConfigHelpers)
foreach(package hip hip-lang hiprtc)
  write_basic_package_version_file("${tree}/lib/cmake/${package}/${package}-config-version.cmake"
    VERSION "${HIP_VERSION}" COMPATIBILITY AnyNewerVersion)
endforeach()
configure_file("${templates}/hip-config.cmake.in" "${tree}/lib/cmake/hip/hip-config.cmake" @ONLY)
foreach(package hip-lang hiprtc)
  configure_file("${templates}/${package}-config.cmake"
    "${tree}/lib/cmake/${package}/${package}-config.cmake" COPYONLY)
endforeach()
configure_file("${templates}/FindHIP.cmake" "${tree}/lib/cmake/hip/FindHIP.cmake" COPYONLY)
configure_file("${templates}/hipspire.pc.in" "${tree}/lib/pkgconfig/hipspire.pc" @ONLY)

function(add_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${tree}/${folder}")
  file(CREATE_LINK "${target}" "${tree}/${path}" SYMBOLIC)
endfunction()

add_link(libexec/hipspire/toolchain "${HIPSPIRE_TOOLCHAIN}")
add_link(lib/pkgconfig/hip.pc hipspire.pc)

# Other vendors' names stay out of bin/ and lib/, where they would hide the real tools.
add_link(libexec/hipspire/bin/clang++ ../../../bin/hipcc)
set(toolkit libexec/hipspire/cuda)
add_link(${toolkit}/bin/nvcc ../../../../bin/cucc)
add_link(${toolkit}/bin/__nvcc_device_query ../../../../bin/hipconfig)
add_link(${toolkit}/bin/compute-sanitizer ../../../../bin/hipspire-check)
# The toolkit's headers are the usual ones, and one that tells them so.
file(GLOB headers RELATIVE "${tree}/include" "${tree}/include/*")
list(FILTER headers EXCLUDE REGEX "^CMakeFiles$|\\.cmake$") # the folder is also a build folder
foreach(header IN LISTS headers)
  add_link(${toolkit}/include/${header} ../../../../include/${header})
endforeach()
file(CONFIGURE OUTPUT "${tree}/${toolkit}/include/hipspire_toolkit.h"
  CONTENT "// See hipspire/cuda/linkage.h.\n")
add_link(${toolkit}/lib64/libhipspire.so ../../../../lib/libhipspire.so)
add_link(${toolkit}/lib64/libstdcxx_additions.a ../../../../lib/hipspire/libstdcxx_additions.a)
add_link(${toolkit}/lib lib64)

file(READ "${PROJECT_SOURCE_DIR}/include/hipspire/cuda/version.h" version_header)
string(REGEX MATCH "CUDA_MAJOR ([0-9]+).*CUDA_MINOR ([0-9]+)" _ "${version_header}")
set(cuda_version "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.0")
file(CONFIGURE OUTPUT "${tree}/${toolkit}/version.txt" CONTENT "CUDA Version ${cuda_version}\n")
file(CONFIGURE OUTPUT "${tree}/${toolkit}/version.json"
  CONTENT "{\"cuda\": {\"name\": \"Hipspire\", \"version\": \"${cuda_version}\"}}\n")
# CCCL's own packages, which look for their headers beside their library folder.
foreach(package cccl cub libcudacxx thrust)
  file(COPY "${HIPSPIRE_TOOLCHAIN}/lib/cmake/${package}" DESTINATION "${tree}/${toolkit}/lib64/cmake")
endforeach()
# Unlike cucc, a host compiler does not look in include/compat by itself.
set(config "${tree}/${toolkit}/lib64/cmake/libcudacxx/libcudacxx-config.cmake")
file(READ "${HIPSPIRE_TOOLCHAIN}/lib/cmake/libcudacxx/libcudacxx-config.cmake" text)
file(WRITE "${config}" "${text}" [[
target_compile_options(_libcudacxx_libcudacxx INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-include${_libcudacxx_INCLUDE_DIR}/compat/namespaces.h>")
]])
# Meson links the libraries of this folder by their paths, and gives its programs no run path.
set(targets ${toolkit}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
if(IS_SYMLINK "${tree}/${targets}/lib") # in a build tree of an earlier release
  file(REMOVE "${tree}/${targets}/lib")
endif()
add_link(${targets}/include ../../include)
file(GLOB libraries RELATIVE "${tree}/${toolkit}/lib64" "${tree}/${toolkit}/lib64/*")
list(REMOVE_ITEM libraries libhipspire.so) # from here its own run path would lead nowhere
get_property(named GLOBAL PROPERTY HIPSPIRE_NAMED_CUDA_LIBRARIES)
foreach(library IN LISTS libraries named)
  add_link(${targets}/lib/${library} ../../../lib64/${library})
endforeach()
add_link(${targets}/lib/libcudart.so ../../../lib64/libcudart_by_path.so)

set(rocm libexec/hipspire/rocm)
foreach(folder bin include)
  add_link(${rocm}/${folder} ../../../${folder})
endforeach()
add_link(${rocm}/lib/cmake ../../../../lib/cmake)
add_link(${rocm}/lib/libhipspire.so ../../../../lib/libhipspire.so)
add_link(${rocm}/lib/libCHIP.so libhipspire.so)
add_link(${rocm}/llvm/bin ../../bin)
file(CONFIGURE OUTPUT "${tree}/${rocm}/.info/version" CONTENT "${HIP_VERSION}-0\n")
add_link(libexec/hipspire/bin/amdgpu-arch ../../../bin/hipconfig)
# CMake before 4.4 looks for it beside hipcc.
add_link(bin/rocm_agent_enumerator hipconfig)
install(FILES "${tree}/bin/rocm_agent_enumerator" DESTINATION bin)

set(programs hipcc cucc hipconfig hipInfo hipspire-device-link hipspire-jit hipspire-lower hipspire-names
  hipspire-check hipspire-replay)
set(libraries hipspire HipspireClang HipspireFrontEnd HipspirePasses)
# For when they are loaded through a link in a vendor's folder.
set_property(TARGET hipspire hipspire-math APPEND PROPERTY
  INSTALL_RPATH "$ORIGIN/../../toolchain/lib")
install(TARGETS ${programs} ${libraries} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES "${tree}/lib/libCHIP.so" DESTINATION lib)
install(DIRECTORY "${tree}/lib/hipspire" "${tree}/lib/cmake" "${tree}/lib/pkgconfig" DESTINATION lib)
# An earlier install may have left a copy of the toolchain where the link goes.
install(CODE [[
  file(REMOVE_RECURSE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/libexec/hipspire/toolchain")]])
install(DIRECTORY "${tree}/libexec" DESTINATION .)
configure_file(scripts/hipspire-ship "${tree}/bin/hipspire-ship" COPYONLY)
install(PROGRAMS scripts/hipspire-ship DESTINATION bin)
install(DIRECTORY HIP/include/hip DESTINATION include)
install(FILES LICENSE README.md DESTINATION share/doc/hipspire)
install(DIRECTORY docs samples DESTINATION share/doc/hipspire PATTERN CMakeLists.txt EXCLUDE)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME hipspire)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "HIP and CUDA for OpenCL, Level Zero and NVIDIA devices")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
