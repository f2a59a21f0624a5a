# Compiler settings shared by all targets, and the function that declares a layer.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths in the cache key let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

# Designated initializers that leave members at their defaults are the house style.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# PHP rounds after every float operation, so the compiler must not fuse them.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies in `"text" + std::string` (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  # GCC takes a source file that another includes for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()
if(OFFTRACE_WERROR)
  add_compile_options(-Werror)
endif()

# With CMAKE_UNITY_BUILD, the sources of each folder are compiled as one file, which spares most of
# the work on the standard library. For that, file-local names must be unique within a folder.
set(OFFTRACE_UNITY_EXCEPTIONS "" CACHE STRING "Groups that are compiled file by file all the same")
function(offtrace_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(NOT ${target}_${folder} IN_LIST OFFTRACE_UNITY_EXCEPTIONS)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${target}_${folder})
    endif()
  endforeach()
endfunction()

# Makes the library offtrace_<name> from the sources under `folder`. Folders named
# `standalone` hold programs and libraries of their own, and are left out.
function(offtrace_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  list(FILTER sources EXCLUDE REGEX "/standalone/")
  add_library(offtrace_${name} STATIC ${sources})
  offtrace_group_by_folder(offtrace_${name})
  target_include_directories(offtrace_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(offtrace_${name} PUBLIC ${ARGN})
endfunction()
