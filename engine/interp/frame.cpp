#include "engine/interp/frame.h"

#include <sys/mman.h>

namespace offtrace::interp {
namespace {

// The limit on depth is kept as a limit on slots, which costs one comparison per call.
constexpr std::size_t kSlotsPerFrame = 32;
constexpr std::size_t kSpareSlots = 1 << 16;

// However large the functions are, each of them can run once.
std::size_t slots_for(const bytecode::Program& program, std::uint32_t max_depth) {
  std::size_t slots = max_depth * kSlotsPerFrame + kSpareSlots;
  for (const Function& function : program.functions) slots += function.slot_count;
  return slots;
}

}  // namespace

Stack::Stack(const bytecode::Program& program, std::uint32_t max_depth)
    : size_(slots_for(program, max_depth)) {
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
