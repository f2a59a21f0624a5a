# Sets ELFUTILS_LIBRARIES to libdw and libelf, with what they need, in the order for linking.

find_library(DW_LIBRARY dw REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
set(ELFUTILS_LIBRARIES ${DW_LIBRARY} ${ELF_LIBRARY})

# An archive does not name the libraries that it needs. Which of these it does depends on how
# elfutils was configured, and one too many costs nothing.
if(OFFTRACE_STATIC_DEPENDENCIES)
  foreach(decompressor z bz2 lzma zstd)
    find_library(${decompressor}_LIBRARY ${decompressor})
    if(${decompressor}_LIBRARY)
      list(APPEND ELFUTILS_LIBRARIES ${${decompressor}_LIBRARY})
    endif()
  endforeach()
  list(APPEND ELFUTILS_LIBRARIES ${CMAKE_DL_LIBS})
endif()
