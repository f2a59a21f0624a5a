#include "support/native_stack.h"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>

namespace offtrace::support {
namespace {

constexpr std::uintptr_t kReserve = 512 << 10;

// 0 if the system does not say.
std::uintptr_t end_of_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

}  // namespace

void allow_stack_of(std::size_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::clamp<rlim_t>(bytes, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
}

bool is_stack_nearly_full() {
  static thread_local const std::uintptr_t end = end_of_stack();
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < end + kReserve;
}

}  // namespace offtrace::support
