find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(offtrace ${sources})
target_link_libraries(offtrace PRIVATE offtrace_fuzz CLI11::CLI11)
# CLI11 is most of this folder's compile time, and parsing options needs no speed.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS OFFTRACE_VERSION="${PROJECT_VERSION}")

install(TARGETS offtrace)
install(TARGETS offtrace_preload DESTINATION ${OFFTRACE_LIBRARY_DIR})
