// The memory of one run: every string, array, object and reference.
//
// Values are freed by reference counting. Whatever is left when the heap ends (cycles, or the
// debris of a fatal error) goes with it, so nothing on the heap may own memory from elsewhere.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace offtrace::runtime {

struct Counted;
struct Object;
struct Reference;
struct String;
enum class Type : std::uint8_t;

class Heap {
 public:
  // Becomes this thread's heap while it lives. A value's destructor has nowhere to be told which
  // heap it is on, and that is the only reason for this piece of ambient state.
  explicit Heap(std::uint64_t limit);
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  static Heap& current() { return *current_; }

  // Both throw Stop if the memory would take the run past its limit.
  void* allocate(std::size_t bytes);
  void require_room(std::size_t bytes) const;
  void free(void* block, std::size_t bytes);

  std::uint64_t bytes_in_use() const { return used_; }

  // Every cycle passes through an object or a reference, so with these listed, all that is alive
  // can be found. An object gets the number that var_dump shows: as in PHP, the most recently
  // freed one is used first.
  std::uint32_t enlist(Object* object);
  void enlist(Reference* reference);
  void strike(const Object* object);
  void strike(const Reference* reference);
  const std::vector<Object*>& objects() const { return objects_; }  // null for a number not in use
  const std::vector<Reference*>& references() const { return references_; }
  const std::array<String*, 256>& characters() const { return characters_; }

  // The shared one-byte string, or null if there is no room to make it.
  String* character(unsigned char byte) noexcept;

  // Frees something whose count has reached zero, and what only it held.
  void destroy(Type type, Counted* dead) noexcept;
  // From now on, nothing is freed until the heap ends. An object may then outlive its class.
  void stop_freeing() { is_freeing_ = false; }

 private:
  static constexpr std::size_t kGranule = 16;
  static constexpr std::size_t kSmallClasses = 32;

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

  void* allocate_large(std::size_t bytes);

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
  std::array<String*, 256> characters_{};

  bool is_freeing_ = true;
  int destroy_depth_ = 0;
  std::vector<Dead> postponed_;
};

}  // namespace offtrace::runtime
