#include "engine/runtime/heap.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "engine/runtime/array.h"
#include "engine/runtime/object.h"
#include "engine/runtime/stop.h"

namespace offtrace::runtime {
namespace {

constexpr std::size_t kChunkBytes = 32 << 10;

// A long linked list must not be freed by recursion as deep as the list is long.
constexpr int kMaxDestroyDepth = 256;

[[gnu::always_inline]] inline void destroy_now(Type type, Counted* dead) {
  switch (type) {
    case Type::String: static_cast<String*>(dead)->destroy(); break;
    case Type::Array: static_cast<Array*>(dead)->destroy(); break;
    case Type::Object: static_cast<Object*>(dead)->destroy(); break;
    default: static_cast<Reference*>(dead)->destroy(); break;
  }
}

}  // namespace

Heap::Heap(std::uint64_t limit) : outer_(current_), limit_(limit) {
  current_ = this;
  for (std::size_t byte = 0; byte < characters_.size(); ++byte) {
    characters_[byte] = {{.length = 1, .capacity = 1}, static_cast<char>(byte)};
  }
}

Heap::~Heap() {
  for (LargeBlock* block = large_blocks_.next; block != &large_blocks_;) {
    std::free(std::exchange(block, block->next));
  }
  current_ = outer_;
}

Value Heap::literal(std::string_view bytes) {
  if (bytes.size() == 1) return Value::string(bytes);
  if (literals_ == nullptr) literals_ = Array::make();
  if (const Value* known = literals_->find_name(bytes)) return *known;
  Value text = Value::string(bytes);
  literals_->set(Key::named(text.as_string()), text);
  return text;
}

void Heap::run_out() const {
  throw Stop{Stop::Reason::MemoryLimit,
             fmt::format("the program needs more than {} MiB of memory", limit_ >> 20)};
}

void* Heap::allocate_fresh(std::size_t bytes) {
  require_room(bytes);
  used_ += bytes;
  if (used_ >= kSuspectsInPhp * std::min(sizeof(Array), sizeof(Object)))
    php_may_have_collected_ = true;
  if (!is_pooled(bytes)) return allocate_large(bytes);
  const std::size_t rounded = (bytes + kGranule - 1) / kGranule * kGranule;
  if (static_cast<std::size_t>(chunk_end_ - chunk_next_) < rounded) {
    chunk_next_ = static_cast<char*>(allocate_large(kChunkBytes));
    chunk_end_ = chunk_next_ + kChunkBytes;
  }
  return std::exchange(chunk_next_, chunk_next_ + rounded);
}

void* Heap::allocate_large(std::size_t bytes) {
  auto* block = static_cast<LargeBlock*>(std::malloc(sizeof(LargeBlock) + bytes));
  if (block == nullptr) throw Stop{Stop::Reason::MemoryLimit, "the machine is out of memory"};
  *block = {&large_blocks_, large_blocks_.next};
  block->next->previous = block;
  large_blocks_.next = block;
  return block + 1;
}

void Heap::free_large(void* block) {
  LargeBlock* large = static_cast<LargeBlock*>(block) - 1;
  large->previous->next = large->next;
  large->next->previous = large->previous;
  std::free(large);
}

std::uint32_t Heap::enlist_last(Object* object) {
  objects_.push_back(object);
  freed_before_.push_back(0);
  return objects_.size();
}

void Heap::enlist(Reference* reference) {
  --until_collection_;
  reference->place_in_heap = references_.size();
  references_.push_back(reference);
}

void Heap::strike(const Reference* reference) {
  ++until_collection_;
  Reference* last = references_.back();
  last->place_in_heap = reference->place_in_heap;
  references_[last->place_in_heap] = last;
  references_.pop_back();
}

[[gnu::noinline]] void Heap::destroy(Type type, Counted* dead) noexcept {
  if (!is_freeing_) return;
  if (destroy_depth_ == kMaxDestroyDepth) [[unlikely]] {
    postponed_.push_back({type, dead});
    return;
  }
  ++destroy_depth_;
  destroy_now(type, dead);
  if (!postponed_.empty() && destroy_depth_ == 1) [[unlikely]]
    destroy_postponed();
  --destroy_depth_;
}

void Heap::destroy_postponed() {
  while (!postponed_.empty()) {
    const Dead next = postponed_.back();
    postponed_.pop_back();
    destroy_now(next.type, next.counted);
  }
}

[[gnu::noinline]] void destroy(Type type, Counted* dead) noexcept {
  if (type == Type::String) return static_cast<String*>(dead)->destroy();  // it holds nothing
  Heap::current().destroy(type, dead);
}

}  // namespace offtrace::runtime
