find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Coverage for libFuzzer would only make the tests slower to compile.
string(REPLACE ",fuzzer-no-link" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")

# Makes <name>_tests from the folder of that name.
function(offtrace_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/standalone/")
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  offtrace_group_by_folder(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} rapidcheck)
  target_compile_definitions(${name}_tests PRIVATE OFFTRACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code spends its time in the layers, and compiles much faster unoptimized.
  target_compile_options(${name}_tests PRIVATE -O0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600)
endfunction()

foreach(layer support syntax runtime bytecode interp jit)
  offtrace_tests(${layer} offtrace_${layer} GTest::gmock_main)
endforeach()

add_library(worker_serving_main OBJECT common/main.cpp)
target_link_libraries(worker_serving_main PUBLIC offtrace_diff GTest::gmock)
foreach(layer diff reducers fuzz)
  offtrace_tests(${layer} offtrace_${layer} worker_serving_main)
endforeach()

offtrace_tests(cli offtrace_support nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(cli_tests PRIVATE OFFTRACE_BINARY="$<TARGET_FILE:offtrace>")
add_dependencies(cli_tests offtrace)
if(TARGET offtrace-mutator)
  target_compile_definitions(cli_tests PRIVATE OFFTRACE_HAS_MUTATOR_LIBRARY)
  add_dependencies(cli_tests offtrace-mutator)
endif()

add_executable(sanitized_php diff/standalone/sanitized_php.cpp)
target_compile_options(sanitized_php PRIVATE -O0 -fsanitize=address)
target_link_options(sanitized_php PRIVATE -fsanitize=address)
target_compile_definitions(cli_tests PRIVATE OFFTRACE_SANITIZED_PHP="$<TARGET_FILE:sanitized_php>")
add_dependencies(cli_tests sanitized_php)

add_executable(measure_php_runs EXCLUDE_FROM_ALL diff/standalone/measure_php_runs.cpp)
target_link_libraries(measure_php_runs PRIVATE offtrace_diff)

add_executable(measure_generated EXCLUDE_FROM_ALL fuzz/standalone/measure_generated.cpp)
target_link_libraries(measure_generated PRIVATE offtrace_fuzz)

add_executable(measure_small_programs EXCLUDE_FROM_ALL interp/standalone/measure_small_programs.cpp)
target_link_libraries(measure_small_programs PRIVATE offtrace_interp)
