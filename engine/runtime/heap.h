// The memory of one run: every string, array, object and reference.
//
// Values are freed by reference counting, and cycles now and then. Whatever is left when the heap
// ends goes with it, so nothing on the heap may own memory from elsewhere.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include "engine/runtime/value.h"
#include "support/sanitizers.h"

namespace offtrace::runtime {

class Heap {
 public:
  static constexpr std::size_t kGranule = 16;

  // A one-byte string. They lie in a row, so generated code finds one by its byte alone.
  struct alignas(2 * kGranule) Character {
    String header;
    char byte;
  };

  // Becomes this thread's heap while it lives. A value's destructor has nowhere to be told which
  // heap it is on, and that is the only reason for this piece of ambient state.
  explicit Heap(std::uint64_t limit);
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  static Heap& current() { return *current_; }

  // These throw Stop if the memory would take the run past its limit.
  [[gnu::always_inline]] void* allocate(std::size_t bytes) {
    if (!is_pooled(bytes) || bytes > limit_ - used_ || free_list_for(bytes) == nullptr) [[unlikely]]
      return allocate_fresh(bytes);
    used_ += bytes;
    FreeBlock*& list = free_list_for(bytes);
    return std::exchange(list, list->next);
  }
  // The caller fills in the bytes.
  [[gnu::always_inline]] String* allocate_string(std::size_t length, std::size_t spare = 0) {
    require_room(length);  // also keeps the sum below from wrapping
    const std::size_t size = (sizeof(String) + length + spare + kGranule - 1) & -kGranule;
    return new (allocate(size)) String{.length = length, .capacity = size - sizeof(String)};
  }
  void require_room(std::size_t bytes) const {
    if (bytes > limit_ - used_) run_out();
  }
  void free(void* block, std::size_t bytes) {
    used_ -= bytes;
    if (!is_pooled(bytes)) return free_large(block);
    free_list_for(bytes) = new (block) FreeBlock{free_list_for(bytes)};
  }

  std::uint64_t bytes_in_use() const { return used_; }

  // Every cycle passes through an object or a reference, so with these listed, all that is alive
  // can be found. An object gets the number that var_dump shows: as in PHP, the most recently
  // freed one is used first.
  std::uint32_t enlist(Object* object) {
    --until_collection_;
    if (last_freed_id_ == 0) return enlist_last(object);
    const std::uint32_t id = std::exchange(last_freed_id_, freed_before_[last_freed_id_ - 1]);
    objects_[id - 1] = object;
    return id;
  }
  void enlist(Reference* reference);
  void strike(std::uint32_t id) {
    ++until_collection_;
    objects_[id - 1] = nullptr;
    freed_before_[id - 1] = std::exchange(last_freed_id_, id);
  }
  void strike(const Reference* reference);
  const std::vector<Object*>& objects() const { return objects_; }  // null for a number not in use
  const std::vector<Reference*>& references() const { return references_; }

  // For just before an object or a reference is made.
  void collect_if_due() {
    if (until_collection_ <= 0) collect_cycles();
  }
  // PHP collects cycles at other times, which changes the numbers of later objects. These two
  // refuse a program that shows such a number; the second is for the end of the run.
  std::uint32_t number_to_show(const Object& object);
  void check_shown_numbers();

  String* character(unsigned char byte) { return &characters_[byte].header; }
  // One string for all equal literals, so that keys mostly compare by their addresses.
  Value literal(std::string_view bytes);
  Array* literals() const { return literals_; }  // null while there are none

  // Frees something whose count has reached zero, and what only it held.
  void destroy(Type type, Counted* dead) noexcept;
  // From now on, nothing is freed until the heap ends. An object may then outlive its class.
  void stop_freeing() { is_freeing_ = false; }

 private:
  static constexpr std::size_t kSmallClasses = 160;  // up to a hash table of 64 entries
  // PHP collects once it suspects this many arrays and objects, all alive at the same time.
  static constexpr std::int64_t kSuspectsInPhp = 10'000;

  struct FreeBlock {
    FreeBlock* next;
  };
  struct alignas(kGranule) LargeBlock {
    LargeBlock* previous;
    LargeBlock* next;
  };
  struct Dead {
    Type type;
    Counted* counted;
  };

  // Under ASan every block comes from malloc, so that a use after free is seen.
  static bool is_pooled(std::size_t bytes) {
    return !support::kHasAddressSanitizer && bytes <= kSmallClasses * kGranule;
  }
  FreeBlock*& free_list_for(std::size_t bytes) {
    return free_lists_[(bytes + kGranule - 1) / kGranule];
  }
  [[gnu::noinline]] void* allocate_fresh(std::size_t bytes);
  void* allocate_large(std::size_t bytes);
  [[gnu::noinline]] static void free_large(void* block);
  [[noreturn]] void run_out() const;
  [[gnu::noinline]] std::uint32_t enlist_last(Object* object);
  [[gnu::noinline]] void destroy_postponed();
  void collect_cycles();  // cycles.cpp

  static constinit inline thread_local Heap* current_ = nullptr;

  Heap* outer_;
  std::uint64_t limit_;
  std::uint64_t used_ = 0;
  std::array<FreeBlock*, kSmallClasses + 1> free_lists_{};
  char* chunk_next_ = nullptr;
  char* chunk_end_ = nullptr;
  LargeBlock large_blocks_{&large_blocks_, &large_blocks_};

  std::vector<Object*> objects_;
  std::vector<Reference*> references_;
  std::uint32_t last_freed_id_ = 0;
  std::vector<std::uint32_t> freed_before_;  // by number: chains those that are not in use
  std::array<Character, 256> characters_;
  Array* literals_ = nullptr;  // each under its own name

  std::int64_t until_collection_ = kSuspectsInPhp;  // further objects and references
  bool php_may_have_collected_ = false;
  bool has_shown_number_since_ = false;
  bool has_collected_object_ = false;

  bool is_freeing_ = true;
  int destroy_depth_ = 0;
  std::vector<Dead> postponed_;
};

}  // namespace offtrace::runtime
