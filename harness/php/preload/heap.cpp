// Finds leaks in a release build, as a debug build does by itself.
//
// A release build throws a request's heap away whole, and so never knows what was left in it. Once
// the heap has handlers of somebody else's, php frees each value instead. These pass every call on
// to the same heap, and count.
#include <cstdio>

#include "harness/php/preload/library.h"

namespace offtrace::harness::php::protocol {
namespace {

struct Heap {
  void* heap;
  void* (*allocate)(void* heap, std::size_t size);
  void (*free)(void* heap, void* block);
  void* (*reallocate)(void* heap, void* block, std::size_t size);
  long blocks;
};

Heap& counted() {
  static Heap only;
  return only;
}

void* on_allocate(std::size_t size) {
  ++counted().blocks;
  return counted().allocate(counted().heap, size);
}

void on_free(void* block) {
  // php ends by giving the heap to its own handler, as if that had made it.
  if (block == counted().heap) return;
  counted().blocks -= block != nullptr ? 1 : 0;
  counted().free(counted().heap, block);
}

void* on_reallocate(void* block, std::size_t size) {
  counted().blocks += block == nullptr ? 1 : 0;
  return counted().reallocate(counted().heap, block, size);
}

}  // namespace

void count_blocks() {
  const auto get_heap = exported<void*()>("zend_mm_get_heap");
  const auto is_own_heap = exported<bool()>("is_zend_mm");
  const auto set_handlers =
      exported<void(void*, decltype(&on_allocate), decltype(&on_free), decltype(&on_reallocate))>(
          "zend_mm_set_custom_handlers");
  // With USE_ZEND_ALLOC=0 there is no heap to pass calls on to.
  if (get_heap == nullptr || is_own_heap == nullptr || set_handlers == nullptr || !is_own_heap())
    return;
  counted() = {get_heap(), exported<void*(void*, std::size_t)>("_zend_mm_alloc"),
               exported<void(void*, void*)>("_zend_mm_free"),
               exported<void*(void*, void*, std::size_t)>("_zend_mm_realloc")};
  set_handlers(counted().heap, on_allocate, on_free, on_reallocate);
}

// A fatal error jumps past all that would free.
void report_leaks() {
  if (counted().blocks > 0 && this_process().brief->report.fatal_error_bytes == 0)
    std::fprintf(stderr, "=== %ld blocks were never freed ===\n", counted().blocks);
}

}  // namespace offtrace::harness::php::protocol
