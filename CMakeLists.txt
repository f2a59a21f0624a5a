cmake_minimum_required(VERSION 3.25)
project(offtrace VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(OFFTRACE_TESTS "Build the tests" ON)
option(OFFTRACE_WERROR "Treat compiler warnings as errors" OFF)
option(OFFTRACE_LIBFUZZER "Build the libFuzzer targets instead of the command line" OFF)
option(OFFTRACE_STATIC_DEPENDENCIES "Need no shared library but the C and C++ runtimes" OFF)

include(GNUInstallDirs)
include(cmake/Layers.cmake)

set(OFFTRACE_LIBRARY_DIR ${CMAKE_INSTALL_LIBDIR}/offtrace)

find_package(Threads REQUIRED)
find_package(asmjit REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
if(OFFTRACE_STATIC_DEPENDENCIES)
  set(FMT_LIBRARY fmt::fmt-header-only)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  # Debian has no static Zydis. Only triage on real PHP uses it, and can do without.
  set(ZYDIS_LIBRARY "")
  add_compile_definitions(OFFTRACE_WITHOUT_ZYDIS)
else()
  set(FMT_LIBRARY fmt::fmt)
  find_library(ZYDIS_LIBRARY Zydis REQUIRED)
endif()
find_library(MD_LIBRARY md REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)

# Each layer links only what lies below it, and its tests link only the layer,
# so a dependency that points the wrong way fails to link.
offtrace_layer(support support ${FMT_LIBRARY} Threads::Threads)
offtrace_layer(syntax engine/syntax offtrace_support)
offtrace_layer(runtime engine/runtime offtrace_support ${MD_LIBRARY})
offtrace_layer(bytecode engine/bytecode offtrace_runtime offtrace_syntax)
offtrace_layer(interp engine/interp offtrace_bytecode)
offtrace_layer(jit engine/jit offtrace_interp asmjit::asmjit)
offtrace_layer(diff engine/diff offtrace_jit nlohmann_json::nlohmann_json ${PCRE2_LIBRARY}
               ${ZYDIS_LIBRARY})
offtrace_layer(reducers reducers offtrace_diff)
offtrace_layer(fuzz fuzz offtrace_reducers)
# The mutator library, which is shared, is made from these.
set_target_properties(offtrace_support offtrace_syntax offtrace_fuzz PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

add_subdirectory(engine/diff/php/standalone)
add_subdirectory(fuzz/standalone)
if(NOT OFFTRACE_LIBFUZZER)
  add_subdirectory(cli)
  include(cmake/Packaging.cmake)
endif()

if(OFFTRACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
