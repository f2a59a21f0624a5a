# What lets a build for another processor run here: `emulate` starts any of its programs, and `run`
# stands in for offtrace. So does `on-path/offtrace`, for the tests.

function(offtrace_script name text)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${name} CONTENT "#!/bin/sh\n${text}\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                        WORLD_EXECUTE)
endfunction()

set(CMAKE_CROSSCOMPILING_EMULATOR ${PROJECT_BINARY_DIR}/emulate)
offtrace_script(emulate
  "export OFFTRACE_EMULATOR='${CMAKE_CROSSCOMPILING_EMULATOR}'\nexec ${OFFTRACE_QEMU} \"$@\"")
foreach(name run on-path/offtrace)
  offtrace_script(${name} "exec '${CMAKE_CROSSCOMPILING_EMULATOR}' '${PROJECT_BINARY_DIR}/offtrace' \"$@\"")
endforeach()
