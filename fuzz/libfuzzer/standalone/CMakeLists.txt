# The libFuzzer targets and the mutator library, which go to the top of the build folder.

# OSS-Fuzz names its own engine in this variable.
if(DEFINED ENV{LIB_FUZZING_ENGINE})
  separate_arguments(fuzzing_engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
else()
  set(fuzzing_engine -fsanitize=fuzzer)
endif()

add_library(libfuzzer_hooks OBJECT libfuzzer_hooks.cpp)
target_link_libraries(libfuzzer_hooks PUBLIC offtrace_fuzz)
set_target_properties(libfuzzer_hooks PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(OFFTRACE_LIBFUZZER AND fuzzing_engine STREQUAL "-fsanitize=fuzzer")
  target_compile_definitions(libfuzzer_hooks PRIVATE OFFTRACE_LINKS_LIBFUZZER)
endif()

add_executable(write_seeds write_seeds.cpp)
target_link_libraries(write_seeds PRIVATE offtrace_fuzz)

# Makes the folder seeds/<kind>, and the file <kind>_seeds.zip with the same programs.
function(seed_corpus kind)
  add_custom_command(OUTPUT ${kind}_seeds.zip
    COMMAND write_seeds ${kind} seeds/${kind}
    COMMAND ${CMAKE_COMMAND} -E chdir seeds ${CMAKE_COMMAND} -E tar cf ../${kind}_seeds.zip
            --format=zip ${kind}
    DEPENDS write_seeds)
  add_custom_target(${kind}_seeds DEPENDS ${kind}_seeds.zip)
endfunction()

# Makes the target from its source. Beside it go the dictionary, the options and the seeds, under
# the names that OSS-Fuzz looks for.
function(libfuzzer_target name source seeds)
  if(NOT OFFTRACE_LIBFUZZER)
    # Other builds only compile it, which keeps it in reach of the linters.
    add_library(${name} OBJECT ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    return()
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN} ${fuzzing_engine})
  if(NOT seeds STREQUAL "backend")  # whose input is a row of choices, with no words in it
    configure_file(php.dict ${PROJECT_BINARY_DIR}/${name}.dict COPYONLY)
  endif()
  configure_file(target.options ${PROJECT_BINARY_DIR}/${name}.options COPYONLY)
  add_dependencies(${name} ${seeds}_seeds)
  add_custom_command(TARGET ${name} POST_BUILD COMMAND
    ${CMAKE_COMMAND} -E copy ${seeds}_seeds.zip ${PROJECT_BINARY_DIR}/${name}_seed_corpus.zip)
endfunction()

foreach(kind tracing optimizer php backend)
  seed_corpus(${kind})
endforeach()

libfuzzer_target(fuzz_tracing fuzz_engine.cpp tracing libfuzzer_hooks)
target_compile_definitions(fuzz_tracing PRIVATE OFFTRACE_MODE=Tracing)
libfuzzer_target(fuzz_optimizer fuzz_engine.cpp optimizer libfuzzer_hooks)
target_compile_definitions(fuzz_optimizer PRIVATE OFFTRACE_MODE=Optimizer)
libfuzzer_target(fuzz_backend fuzz_backend.cpp backend offtrace_fuzz)
libfuzzer_target(fuzz_parser fuzz_parser.cpp php offtrace_syntax)
if(TARGET offtrace_php)
  libfuzzer_target(fuzz_php fuzz_php.cpp php libfuzzer_hooks offtrace_php)
endif()

# A library that was built with a sanitizer would not load into afl-fuzz.
if(OFFTRACE_LIBFUZZER OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

add_library(offtrace-mutator SHARED mutator_library.cpp)
target_link_libraries(offtrace-mutator PRIVATE libfuzzer_hooks)
target_link_options(offtrace-mutator PRIVATE
  LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/mutator_library.map)
set_target_properties(offtrace-mutator PROPERTIES
  SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(offtrace-mutator php_seeds)

set(data_dir ${CMAKE_INSTALL_DATADIR}/offtrace)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE library_to_data)
configure_file(offtrace-mutator.pc.in offtrace-mutator.pc @ONLY)
install(TARGETS offtrace-mutator LIBRARY COMPONENT mutator)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/offtrace-mutator.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT mutator)
install(FILES php.dict DESTINATION ${data_dir} COMPONENT mutator)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/seeds/php/ DESTINATION ${data_dir}/seeds
        COMPONENT mutator)
