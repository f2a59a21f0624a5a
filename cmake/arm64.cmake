# The toolchain of the arm64 preset, which builds for AArch64 on another processor. `scripts/test
# arm64` installs the compiler and qemu, and unpacks Debian's libraries into OFFTRACE_LIBRARIES.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES OFFTRACE_LIBRARIES)
set(CMAKE_FIND_ROOT_PATH ${OFFTRACE_LIBRARIES})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(libraries ${OFFTRACE_LIBRARIES}/usr/lib/aarch64-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT "-isystem ${OFFTRACE_LIBRARIES}/usr/include -Wno-psabi")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath-link,${libraries}")

# With qemu's default processor, the C library would use SVE, which is slow to emulate.
set(OFFTRACE_QEMU
    "qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH='${libraries}'")
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
