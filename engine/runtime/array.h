// PHP's array: an ordered map from ints and strings to values.
//
// While its keys are exactly 0, 1, 2, ... it is packed: a plain row of values, which generated
// code indexes directly. Any other key, or any removal, turns it into a hash table for good. A
// table's first entries may still be a run of consecutive ints, as in one that counts from 1, and
// those are found without hashing.
// Arrays are shared until written; get a private one with Value::mutable_array.
#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <string_view>

#include "engine/runtime/heap.h"
#include "engine/runtime/value.h"

namespace offtrace::runtime {

// An int, or a string that the key borrows.
struct Key {
  std::int64_t index = 0;
  String* name = nullptr;

  Key(std::int64_t index) : index(index) {}
  // Exactly this string, as in a table of properties.
  static Key named(String* name) {
    Key key(0);
    key.name = name;
    return key;
  }
  // Of an int or a string. As in PHP, "12" becomes 12.
  static Key of(const Value& value) {
    return value.is(Type::Int) ? Key(value.as_int()) : of_text(value.as_string());
  }
  static Key of_text(String* text) {
    if ((text->hash() & kSpellsInteger) == 0) [[likely]]
      return named(text);
    return canonical_integer(text->view()).value_or(0);
  }

  // Of an int or a string that is a key already.
  static Key exactly(const Value& value) {
    return value.is(Type::Int) ? Key(value.as_int()) : named(value.as_string());
  }

  Value to_value() const { return name != nullptr ? Value::share(name) : Value::integer(index); }
};

// PHP's error for an append that fails.
inline constexpr std::string_view kNoNextIndex =
    "Cannot add element to the array as the next element is already occupied";

class Array : public Counted {
 public:
  // Positions count entries in order of insertion. Removed entries leave gaps.
  using Position = std::uint32_t;

  struct Entry {
    Key key;
    Value& value;  // may be a reference
  };

  class Iterator {
   public:
    Iterator(const Array& array, Position position) : array_(&array), position_(position) {}
    Entry operator*() const { return {array_->key_at(position_), array_->value_at(position_)}; }
    void operator++() { position_ = array_->skip_gaps(position_ + 1); }
    bool operator!=(const Iterator& end) const { return position_ < end.position_; }

   private:
    const Array* array_;
    Position position_;
  };

  [[gnu::always_inline]] static Array* make(std::uint32_t capacity = 0) {
    Heap& heap = Heap::current();
    heap.require_room(sizeof(Array) + capacity * sizeof(Value));  // so neither part leaks
    auto* array = new (heap.allocate(sizeof(Array))) Array;
    if (capacity > 0) array->values_ = static_cast<Value*>(heap.allocate(capacity * sizeof(Value)));
    array->capacity_ = capacity;
    return array;
  }
  // A packed array of what `element` gives for each index. That must not throw.
  template <typename Element>
  static Value generate(std::uint32_t size, const Element& element) {
    Array* array = make(size);
    Value* const values = array->values_;
    for (std::uint32_t index = 0; index < size; ++index) new (values + index) Value(element(index));
    array->used_ = array->packed_size_ = array->size_ = size;
    return Value::adopt(array);
  }
  // Keeps every entry's position. A reference that only this array holds is copied as its value.
  Value copy() const;
  void destroy();

  std::uint32_t size() const { return size_; }
  bool is_packed() const { return index_ == nullptr; }
  bool is_list() const;
  // Of the entries, which are a block of their own.
  std::size_t storage_bytes() const {
    return capacity_ * (is_packed() ? sizeof(Value) : kBytesPerBucket);
  }

  [[gnu::always_inline]] Value* find(Key key) const {
    if (key.name != nullptr) return is_packed() ? nullptr : find_by_name(*key.name);
    if (static_cast<std::uint64_t>(key.index) < packed_size_) [[likely]]
      return &values_[key.index];
    if (is_in_run(key.index)) return &in_run(key.index);
    return is_packed() ? nullptr : find_by_index(key.index);
  }
  // Finds an int in the run, and a string that is itself the key at the head of its chain. Null
  // says nothing.
  [[gnu::always_inline]] Value* find_at_once(const Value& key) const {
    if (key.is(Type::Int)) return is_in_run(key.as_int()) ? &in_run(key.as_int()) : nullptr;
    if (!key.is(Type::String) || is_packed()) return nullptr;
    const std::uint32_t hash = key.as_string()->cached_hash;
    const Position first = chain_of(std::uint64_t{hash});
    const bool is_there = first != kNone && buckets_[first].name == key.as_string();
    return is_there && (hash & kSpellsInteger) == 0 ? &buckets_[first].value : nullptr;
  }
  bool is_in_run(std::int64_t index) const {
    return static_cast<std::uint64_t>(index) - static_cast<std::uint64_t>(run_start_) < run_size_;
  }
  Value& in_run(std::int64_t index) const { return buckets_[index - run_start_].value; }
  // Of a value that is in a hash table.
  Position position_of(const Value& value) const {
    return reinterpret_cast<const Bucket*>(&value) - buckets_;
  }
  Value* find_name(std::string_view name) const;
  // All the values of a packed array, and none of any other.
  std::span<Value> packed_values() const { return {values_, packed_size_}; }

  // The entry for `key`, added as null if it was missing. Adding moves the other entries.
  Value& at(Key key) {
    Value* found = find(key);
    return found != nullptr ? *found : add(key);
  }
  // The same for a key that is known to be missing.
  Value& add(Key key);
  Value& at_name(std::string_view name);
  void set(Key key, Value value) { at(key) = std::move(value); }
  // False if the next index would be past the greatest int.
  bool append(Value value) {
    if (!has_room()) return make_room_and_append(std::move(value));
    append_in_room().initialize(std::move(value));
    return true;
  }
  // Whether appending is sure to need no memory.
  bool has_room() const { return is_packed() && size_ < capacity_; }
  // The caller initializes the new element.
  Value& append_in_room() {
    used_ = packed_size_ = ++size_;
    return *new (values_ + size_ - 1) Value;
  }
  // Appends what a copy of their array would get. There must be room for all.
  void append_in_room(std::span<const Value> values) {
    Value* to = values_ + size_;
    for (const Value& value : values) new (to++) Value(value.for_copy());
    used_ = packed_size_ = size_ += values.size();
  }
  void remove(Key key);
  // Removes the last entry and makes its index the next one again, as array_pop does.
  Value pop();
  // Removes the first entry of a packed array, and moves the others up.
  Value shift();
  // Makes the next index what it is in an array that has the same keys in another order.
  void take_next_index(const Array& other);

  Position end_position() const { return used_; }
  Position skip_gaps(Position position) const {
    if (size_ == used_) return position;
    while (position < used_ && !buckets_[position].value.is_defined()) ++position;
    return position;
  }
  // The last entry before `position`, or the end if there is none.
  Position previous(Position position) const;
  Key key_at(Position position) const {
    if (is_packed()) return position;
    const Bucket& bucket = buckets_[position];
    return bucket.name != nullptr ? Key::named(bucket.name) : Key(bucket.index);
  }
  Value& value_at(Position position) const {
    return is_packed() ? values_[position] : buckets_[position].value;
  }
  Iterator begin() const { return {*this, skip_gaps(0)}; }
  Iterator end() const { return {*this, used_}; }

  // The internal pointer, which current() reads and next() moves.
  Position cursor() const { return skip_gaps(cursor_); }
  void set_cursor(Position position) { cursor_ = position; }

  // A foreach by reference holds a position while the array changes. It marks the array: marked
  // arrays never close their gaps, and pass the mark to their copies, so a different mark shows
  // that the variable now holds another array altogether.
  std::uint32_t iteration_mark() const { return iteration_mark_; }
  void set_iteration_mark(std::uint32_t mark) { iteration_mark_ = mark; }

  // For generated code.
  static const int kSizeOffset;
  static const int kPackedSizeOffset;
  static const int kValuesOffset;
  static const int kIndexOffset;
  static const int kUsedOffset;
  static const int kCapacityOffset;
  static const int kRunStartOffset;
  static const int kRunSizeOffset;
  static const int kCursorOffset;
  static const int kIterationMarkOffset;
  static constexpr int kBucketSizeLog2 = 5;
  static const int kBucketNameOffset;
  static const int kBucketIndexOffset;

 private:
  struct Bucket {
    [[no_unique_address]] Value value;  // Undefined in a gap
    Position next;                      // in the same chain; it lies in the value's padding
    String* name;
    std::int64_t index;  // or the hash of the name
  };
  static_assert(sizeof(Bucket) == 1 << kBucketSizeLog2);

  static constexpr std::uint32_t kChainsPerBucket = 2;
  static constexpr std::uint32_t kLeastCapacity = 8;
  static constexpr std::uint32_t kLeastChains = kChainsPerBucket * kLeastCapacity;
  static constexpr std::size_t kBytesPerBucket =
      sizeof(Bucket) + kChainsPerBucket * sizeof(Position);
  static constexpr Position kNone = ~Position{0};
  static constexpr std::int64_t kNoIndexYet = INT64_MIN;

  Array() = default;
  std::uint32_t chain_count() const { return kChainsPerBucket * capacity_; }
  Position& chain_of(std::uint64_t hash) const { return index_[hash & (chain_count() - 1)]; }
  // Neighbours stay neighbours, for the cache's sake, but no stride makes one long chain.
  std::uint64_t hash_of(std::uint64_t index) const {
    return index + __builtin_bswap64((index & -std::uint64_t{chain_count()}) * 0x9E3779B97F4A7C15U);
  }
  Position& chain_of(Key key) const {
    return chain_of(key.name != nullptr ? key.name->hash() : hash_of(key.index));
  }
  Value* find_by_index(std::int64_t index) const {
    for (Position at = chain_of(hash_of(index)); at != kNone; at = buckets_[at].next) {
      if (buckets_[at].index == index && buckets_[at].name == nullptr) return &buckets_[at].value;
    }
    return nullptr;
  }
  Value* find_by_name(const String& name) const {
    const std::uint32_t hash = name.hash();
    for (Position at = chain_of(std::uint64_t{hash}); at != kNone; at = buckets_[at].next) {
      Bucket& bucket = buckets_[at];
      // Equal literals are one string.
      if (bucket.name == &name) [[likely]]
        return &bucket.value;
      if (bucket.index == hash && bucket.name != nullptr && bucket.name->equals(name))
        return &bucket.value;
    }
    return nullptr;
  }
  bool make_room_and_append(Value value);
  void start_table(std::uint32_t capacity);
  void grow_packed(std::uint32_t capacity);
  void rehash();
  Value& add_hashed(Key key);

  std::uint32_t size_ = 0;
  std::uint32_t packed_size_ = 0;  // zero in a hash table, so one comparison checks both
  std::uint32_t used_ = 0;
  std::uint32_t capacity_ = 0;
  std::uint32_t iteration_mark_ = 0;
  union {
    Value* values_ = nullptr;
    Bucket* buckets_;
  };
  Position* index_ = nullptr;              // the head of each chain; follows the buckets
  std::int64_t next_index_ = kNoIndexYet;  // of a hash table
  std::int64_t run_start_ = 0;             // the key at position 0
  std::uint32_t run_size_ = 0;             // zero in a packed array
  Position cursor_ = 0;
};

}  // namespace offtrace::runtime
