find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(offtrace ${sources})
offtrace_group_by_folder(offtrace)
target_link_libraries(offtrace PRIVATE offtrace_fuzz offtrace_php CLI11::CLI11)
add_dependencies(offtrace layers_link_alone)
# Trees and compilers allocate a lot: this saves a sixth of a campaign on the built-in engine.
find_library(MIMALLOC_LIBRARY mimalloc)
if(MIMALLOC_LIBRARY AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(offtrace PRIVATE ${MIMALLOC_LIBRARY})
endif()
# This file is slow to compile, and has to be optimized all the same: the linker takes its copies of
# templates, such as those of std::string, for the whole program.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_DEFINITIONS OFFTRACE_VERSION="${PROJECT_VERSION}")

# `triage` tells the owner of an application whether their bug is one of these.
set(data_dir ${CMAKE_INSTALL_FULL_DATADIR}/offtrace)
cmake_path(RELATIVE_PATH data_dir BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(offtrace PRIVATE OFFTRACE_BIN_TO_DATA="${data_dir}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus/php-bugs ${PROJECT_BINARY_DIR}/php-bugs SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/corpus/php-bugs DESTINATION ${CMAKE_INSTALL_DATADIR}/offtrace)

install(TARGETS offtrace)
install(TARGETS offtrace_preload offtrace-enter DESTINATION ${OFFTRACE_LIBRARY_DIR})
install(FILES completion/offtrace.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME offtrace)
install(FILES completion/offtrace.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in site-functions only under /usr/local.
install(CODE [[
  set(zsh_functions site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
    set(zsh_functions vendor-completions)
  endif()
]])
install(FILES completion/offtrace.zsh
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_functions}" RENAME _offtrace)
