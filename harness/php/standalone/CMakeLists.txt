# The library is loaded into php, so it takes no sanitizer and no C++ runtime with it.
set(CMAKE_CXX_FLAGS "")
add_library(offtrace_preload MODULE
  crashes.cpp mappings.cpp patches.cpp pins.cpp preload.cpp rewind.cpp server.cpp)
target_include_directories(offtrace_preload PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(offtrace_preload PRIVATE -fno-exceptions -fno-rtti -fno-threadsafe-statics)
target_link_options(offtrace_preload PRIVATE -static-libgcc LINKER:--as-needed LINKER:-z,now)
target_link_libraries(offtrace_preload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(offtrace_preload PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# This runs before every php, so it is spared the loading of libraries too.
add_executable(offtrace-enter enter.cpp)
target_include_directories(offtrace-enter PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(offtrace-enter PRIVATE -static-libstdc++ -static-libgcc)

# offtrace looks for both beside itself, and where the install puts it.
cmake_path(ABSOLUTE_PATH OFFTRACE_LIBRARY_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE installed)
cmake_path(RELATIVE_PATH installed BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(offtrace_php PRIVATE
  OFFTRACE_BIN_TO_LIBRARY="${installed}"
  OFFTRACE_PRELOAD_LIBRARY="$<TARGET_FILE_NAME:offtrace_preload>"
  OFFTRACE_ENTER_PROGRAM="$<TARGET_FILE_NAME:offtrace-enter>")
add_dependencies(offtrace_php offtrace_preload offtrace-enter)
