# asmjit's package names no version, so its header is asked.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES asmjit::asmjit)
check_cxx_source_compiles("
  #include <asmjit/core.h>
  static_assert(ASMJIT_LIBRARY_VERSION >= 0x010800 && ASMJIT_LIBRARY_VERSION < 0x011100);
  int main() {}" ASMJIT_HAS_OUR_INTERFACE)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT ASMJIT_HAS_OUR_INTERFACE)
  unset(ASMJIT_HAS_OUR_INTERFACE CACHE)
  message(FATAL_ERROR
    "offtrace needs asmjit 1.8 to 1.16, and the one in ${asmjit_DIR} is not among them: 1.17 and "
    "1.18 renamed much of its interface. Install an earlier one, and name it in -Dasmjit_DIR.")
endif()
