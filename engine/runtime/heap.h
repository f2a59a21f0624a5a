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

  // Both throw Stop if the memory would take the run past its limit.
  void* allocate(std::size_t bytes) {
    if (!is_pooled(bytes) || bytes > limit_ - used_ || free_list_for(bytes) == nullptr) [[unlikely]]
      return allocate_fresh(bytes);
    used_ += bytes;
    FreeBlock*& list = free_list_for(bytes);
    return std::exchange(list, list->next);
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
    if (free_ids_.empty()) return enlist_last(object);
    const std::uint32_t id = free_ids_.back();
    free_ids_.pop_back();
    objects_[id - 1] = object;
    return id;
  }
  void enlist(Reference* reference);
  void strike(std::uint32_t id) {
    ++until_collection_;
    objects_[id - 1] = nullptr;
    free_ids_.push_back(id);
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
  static constexpr std::size_t kSmallClasses = 32;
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
  void* allocate_fresh(std::size_t bytes);
  void* allocate_large(std::size_t bytes);
  static void free_large(void* block);
  [[noreturn]] void run_out() const;
  std::uint32_t enlist_last(Object* object);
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
  std::vector<std::uint32_t> free_ids_;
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
