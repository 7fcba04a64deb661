# Most of the time to compile one of our files goes into the headers of the standard library, LLVM,
# clang or GoogleTest. Each of the four is precompiled once, for all targets.

set(standard_headers
  algorithm array atomic bit charconv chrono cmath condition_variable cstdint cstdio cstdlib cstring
  deque filesystem functional map memory mutex optional set shared_mutex span sstream stdexcept
  string thread unordered_map unordered_set variant vector)
set(gtest_headers ${standard_headers} random gtest/gtest.h)
set(llvm_headers ${standard_headers}
  llvm/ADT/SetVector.h llvm/Analysis/LoopInfo.h llvm/Analysis/ValueTracking.h llvm/IR/Dominators.h
  llvm/IR/IRBuilder.h llvm/IR/InstIterator.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h
  llvm/Transforms/Utils/Local.h)
set(clang_headers ${standard_headers}
  clang/Frontend/CompilerInstance.h clang/Lex/Preprocessor.h clang/Sema/Sema.h llvm/IR/IRBuilder.h)

function(add_precompiled_headers kind)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
  add_library(precompiled_${kind} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
  list(TRANSFORM ${kind}_headers REPLACE ".+" "<\\0>" OUTPUT_VARIABLE headers)
  target_precompile_headers(precompiled_${kind} PRIVATE ${headers})
  target_compile_options(precompiled_${kind} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  set_target_properties(precompiled_${kind} PROPERTIES CXX_COMPILER_LAUNCHER "")
  # The result holds this checkout's paths. So ccache does not keep it, and knows it by this.
  file(CONFIGURE CONTENT "${HIPSPIRE_TOOLCHAIN} ${headers}"
    OUTPUT "${PROJECT_BINARY_DIR}/CMakeFiles/precompiled_${kind}.dir/cmake_pch.hxx.pch.sum")
endfunction()

function(use_precompiled_headers folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(sources ${target} SOURCES)
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    # Clang refuses a header that was precompiled for another dialect.
    if(NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$"
       OR target MATCHES "^precompiled_" OR NOT sources MATCHES "\\.cpp(;|$)"
       OR sources MATCHES "\\.c(;|$)" OR options MATCHES "(^|;)-(f|m|std|x|O0)")
      continue()
    elseif(libraries MATCHES "clang-cpp")
      target_precompile_headers(${target} REUSE_FROM precompiled_clang)
    elseif(libraries MATCHES "LLVM|HipspirePasses|hipspire_llvm")
      target_precompile_headers(${target} REUSE_FROM precompiled_llvm)
    elseif(libraries MATCHES "GTest")
      target_precompile_headers(${target} REUSE_FROM precompiled_gtest)
    else()
      target_precompile_headers(${target} REUSE_FROM precompiled_standard)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    use_precompiled_headers("${inner}")
  endforeach()
endfunction()

foreach(kind standard gtest llvm clang)
  add_precompiled_headers(${kind})
endforeach()
use_precompiled_headers("${PROJECT_SOURCE_DIR}")
