// This process's memory, as the kernel lists it.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace offtrace::harness::php::protocol {

inline std::size_t page_size() {
  return getpagesize();
}

struct Mapping {
  char* start;
  char* end;
  unsigned long file;  // its inode, or 0
  int protection;
  bool is_private;
  bool is_shared_memory;
  bool is_library;
  bool is_kernels;  // such as [vdso]

  std::size_t size() const { return end - start; }
};

// Empty if there are too many. The next call overwrites them.
std::span<const Mapping> read_mappings();

// Fresh private memory, or null. A loop that runs off the end of a neighbour cannot get into it.
char* allocate_pages(std::size_t size);
struct Edit {
  std::uint8_t* code;
  std::uint8_t byte;
};
// Exchanges one byte of code that can be written, and sees to it that the processor notices.
std::uint8_t exchange_in_code(std::uint8_t* code, std::uint8_t byte);
// Exchanges each byte with the one in the code, so a second call undoes the first.
bool swap_into_code(std::span<Edit> edits);

// Leaves a page of zeros untouched in the copy, since each that is there makes every fork dearer.
void copy_unless_zeros(char* to, const char* page);

}  // namespace offtrace::harness::php::protocol
