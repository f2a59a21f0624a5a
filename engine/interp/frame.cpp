#include "engine/interp/frame.h"

#include <sys/mman.h>

namespace offtrace::interp {
namespace {

// The limit on depth is kept as a limit on slots, which costs one comparison per call.
constexpr std::size_t kSlotsPerFrame = 32;
constexpr std::size_t kSlotsForScript = 1 << 16;

}  // namespace

Stack::Stack(std::uint32_t max_depth) : size_(max_depth * kSlotsPerFrame + kSlotsForScript) {
  // Fresh pages are zero, which is Undefined, and cost nothing until they are touched.
  void* memory = mmap(nullptr, size_ * sizeof(Value), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw runtime::Stop{runtime::Stop::Reason::MemoryLimit, "no memory for the call stack"};
  }
  slots_ = static_cast<Value*>(memory);
}

Stack::~Stack() {
  munmap(slots_, size_ * sizeof(Value));
}

void Stack::overflow() {
  throw runtime::Stop{runtime::Stop::Reason::DepthLimit,
                      "calls are nested too deeply (runaway recursion?)"};
}

}  // namespace offtrace::interp
