#include "engine/jit/backend/code_arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "engine/jit/abort.h"
#include "engine/runtime/stop.h"

namespace offtrace::jit {
namespace {

constexpr std::size_t kCapacity = 16 << 20;  // well within the reach of a relative jump
constexpr std::size_t kAlignment = 32;

std::size_t page_size() {
  return getpagesize();
}

constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

void protect(std::uint8_t* start, std::size_t size, int rights) {
  if (mprotect(start, size, rights) != 0) {
    runtime::refuse("executable memory, which this system denies");
  }
}

}  // namespace

CodeArena::CodeArena() {
  void* memory = mmap(nullptr, kCapacity, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw Abort{"there is no memory for code"};
  memory_ = static_cast<std::uint8_t*>(memory);
}

CodeArena::~CodeArena() {
  munmap(memory_, kCapacity);
}

const std::uint8_t* CodeArena::append(std::span<const std::uint8_t> code) {
  if (code.size() > kCapacity - used_) throw Abort{"the code arena is full"};
  const std::uint8_t* start = next();
  overwrite(start, code);
  used_ = round_up(used_ + code.size(), kAlignment);
  return start;
}

void CodeArena::overwrite(const std::uint8_t* place, std::span<const std::uint8_t> bytes) {
  const std::size_t offset = place - memory_;
  if (offset < executable_) {
    const std::size_t page = offset / page_size() * page_size();
    protect(memory_ + page, executable_ - page, PROT_READ | PROT_WRITE);
    executable_ = page;
  }
  std::uint8_t* end = std::copy(bytes.begin(), bytes.end(), memory_ + offset);
  // Not every processor notices that code has changed, and mprotect() does not tell it.
  __builtin___clear_cache(reinterpret_cast<char*>(memory_ + offset), reinterpret_cast<char*>(end));
}

void CodeArena::make_executable() {
  const std::size_t end = round_up(used_, page_size());
  if (executable_ == end) return;
  protect(memory_ + executable_, end - executable_, PROT_READ | PROT_EXEC);
  executable_ = end;
}

}  // namespace offtrace::jit
