find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One test program per layer, from the folder of the same name.
foreach(layer support syntax runtime bytecode interp jit diff reducers fuzz)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/standalone/")
  if(NOT sources)
    continue()
  endif()
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE offtrace_${layer} GTest::gmock_main rapidcheck)
  target_compile_definitions(${layer}_tests PRIVATE OFFTRACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code spends its time in the layers, and compiles much faster unoptimized.
  target_compile_options(${layer}_tests PRIVATE -O0)
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST)
endforeach()
