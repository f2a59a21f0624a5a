# The libFuzzer targets, which go to the top of the build folder.

# OSS-Fuzz names its own engine in this variable.
if(DEFINED ENV{LIB_FUZZING_ENGINE})
  separate_arguments(fuzzing_engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
else()
  set(fuzzing_engine -fsanitize=fuzzer)
endif()

if(OFFTRACE_LIBFUZZER)
  add_executable(fuzz_tracing fuzz_tracing.cpp)
  target_link_libraries(fuzz_tracing PRIVATE offtrace_fuzz ${fuzzing_engine})
else()
  # Other builds only compile it, which keeps it in reach of the linters.
  add_library(fuzz_tracing OBJECT fuzz_tracing.cpp)
  target_link_libraries(fuzz_tracing PRIVATE offtrace_fuzz)
endif()
