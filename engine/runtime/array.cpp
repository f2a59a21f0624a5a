#include "engine/runtime/array.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

namespace offtrace::runtime {
namespace {

// A value does not mind where it lies.
void relocate(const Value* from, std::size_t count, Value* to) {
  if (count > 0)
    std::memmove(static_cast<void*>(to), static_cast<const void*>(from), count * sizeof(Value));
}

// Counting this array's own hold on a reference, one holder means that nothing is joined to it.
const Value& for_copy(const Value& value, const Array* owner) {
  if (!value.is(Type::Reference) || value.as_counted()->count > 1) [[likely]]
    return value;
  const Value& inner = value.deref();
  return inner.is(Type::Array) && inner.as_array() == owner ? value : inner;
}

}  // namespace

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"  // plain single inheritance
const int Array::kSizeOffset = offsetof(Array, size_);
const int Array::kPackedSizeOffset = offsetof(Array, packed_size_);
const int Array::kValuesOffset = offsetof(Array, values_);
const int Array::kIndexOffset = offsetof(Array, index_);
const int Array::kUsedOffset = offsetof(Array, used_);
const int Array::kCapacityOffset = offsetof(Array, capacity_);
const int Array::kRunStartOffset = offsetof(Array, run_start_);
const int Array::kRunSizeOffset = offsetof(Array, run_size_);
const int Array::kCursorOffset = offsetof(Array, cursor_);
const int Array::kIterationMarkOffset = offsetof(Array, iteration_mark_);
const int Array::kBucketNameOffset = offsetof(Bucket, name);
const int Array::kBucketIndexOffset = offsetof(Bucket, index);
#pragma GCC diagnostic pop

Value Array::copy() const {
  if (capacity_ == 0) return Value::adopt(make());
  Heap& heap = Heap::current();
  heap.require_room(sizeof(Array) + storage_bytes());  // so neither part leaks
  void* const storage = heap.allocate(storage_bytes());
  Array& copy = *new (heap.allocate(sizeof(Array))) Array(*this);
  copy.count = 1;
  if (is_packed()) {
    Value* to = copy.values_ = static_cast<Value*>(storage);
    for (const Value& value : std::span(values_, used_)) new (to++) Value(for_copy(value, this));
    return Value::adopt(&copy);
  }
  Bucket* to = copy.buckets_ = static_cast<Bucket*>(storage);
  copy.index_ = reinterpret_cast<Position*>(to + capacity_);
  // Pieces of a fixed size need no call, and most tables have just one.
  for (std::size_t chain = 0, end = chain_count(); chain < end; chain += kLeastChains)
    std::memcpy(copy.index_ + chain, index_ + chain, kLeastChains * sizeof(Position));
  for (const Bucket& from : std::span(buckets_, used_)) {
    std::memcpy(static_cast<void*>(to), static_cast<const void*>(&from), sizeof(Bucket));
    if (from.value.is_counted()) to->value.initialize(Value(for_copy(from.value, this)));
    if (from.name != nullptr) ++from.name->count;
    ++to;
  }
  return Value::adopt(&copy);
}

void Array::destroy() {
  if (is_packed()) {
    std::destroy_n(values_, used_);
  } else {
    for (Bucket& bucket : std::span(buckets_, used_)) {
      bucket.value.~Value();
      if (bucket.name != nullptr) Value::adopt(bucket.name).clear();
    }
  }
  Heap& heap = Heap::current();
  if (capacity_ > 0) heap.free(values_, storage_bytes());
  heap.free(this, sizeof(Array));
}

bool Array::is_list() const {
  if (is_packed()) return true;
  std::int64_t expected = 0;
  for (const Entry entry : *this) {
    if (entry.key.name != nullptr || entry.key.index != expected++) return false;
  }
  return true;
}

Value* Array::find_name(std::string_view name) const {
  if (is_packed()) return nullptr;
  for (Position at = chain_of(std::uint64_t{hash_bytes(name)}); at != kNone;) {
    Bucket& bucket = buckets_[at];
    if (bucket.name != nullptr && bucket.name->view() == name) return &bucket.value;
    at = bucket.next;
  }
  return nullptr;
}

Value& Array::add(Key key) {
  if (is_packed() && key.name == nullptr && key.index == size_) {
    append(Value::null());
    return values_[key.index];
  }
  return add_hashed(key);
}

Value& Array::at_name(std::string_view name) {
  const Value text = Value::string(name);
  return at(Key::named(text.as_string()));
}

[[gnu::flatten]] bool Array::make_room_and_append(Value value) {
  if (is_packed()) {
    grow_packed(std::max(kLeastCapacity, capacity_ * 2));
    return append(std::move(value));
  }
  const std::int64_t index = next_index_ == kNoIndexYet ? 0 : next_index_;
  if (index == INT64_MAX && find(index) != nullptr) return false;
  add_hashed(index) = std::move(value);
  return true;
}

void Array::remove(Key key) {
  const Value* found = find(key);
  if (found == nullptr) return;
  if (is_packed()) {
    rehash();
    found = find(key);
  }
  Position* link = &chain_of(key);
  while (&buckets_[*link].value != found) link = &buckets_[*link].next;
  Bucket& bucket = buckets_[*link];
  run_size_ = std::min(run_size_, *link);
  *link = bucket.next;
  --size_;
  const Value value = std::move(bucket.value);
  if (bucket.name != nullptr) Value::adopt(std::exchange(bucket.name, nullptr)).clear();
  if (iteration_mark_ != 0) return;
  // Gaps at the end would only be copied and skipped.
  while (used_ > 0 && !buckets_[used_ - 1].value.is_defined()) --used_;
  cursor_ = std::min(cursor_, used_);
}

Value Array::pop() {
  if (is_packed()) {
    used_ = packed_size_ = --size_;
    return std::move(values_[size_]);
  }
  while (!buckets_[used_ - 1].value.is_defined()) --used_;
  const Key key = key_at(used_ - 1);
  Value last = value_at(used_ - 1);
  if (key.name == nullptr && next_index_ != kNoIndexYet && key.index == next_index_ - 1) {
    next_index_ = key.index;
  }
  const Position position = used_ - 1;
  remove(key);
  used_ = std::min(used_, position);
  return last;
}

Value Array::shift() {
  Value first = std::move(values_[0]);
  used_ = packed_size_ = --size_;
  relocate(values_ + 1, size_, values_);
  return first;
}

void Array::take_next_index(const Array& other) {
  if (other.is_packed() || (is_packed() && other.next_index_ == size_)) return;
  if (is_packed()) rehash();
  next_index_ = other.next_index_;
}

Array::Position Array::previous(Position position) const {
  while (position-- > 0) {
    if (value_at(position).is_defined()) return position;
  }
  return used_;
}

void Array::grow_packed(std::uint32_t capacity) {
  Heap& heap = Heap::current();
  auto* grown = static_cast<Value*>(heap.allocate(capacity * sizeof(Value)));
  relocate(values_, used_, grown);
  if (capacity_ > 0) heap.free(values_, storage_bytes());
  values_ = grown;
  capacity_ = capacity;
}

// Leaves the old storage to the caller.
[[gnu::always_inline]] inline void Array::start_table(std::uint32_t capacity) {
  buckets_ = static_cast<Bucket*>(Heap::current().allocate(capacity * kBytesPerBucket));
  index_ = reinterpret_cast<Position*>(buckets_ + capacity);
  capacity_ = capacity;
  std::fill_n(index_, chain_count(), kNone);
}

// Moves the entries to a new hash table with room for more.
[[gnu::noinline]] void Array::rehash() {
  const bool keep_gaps = iteration_mark_ != 0;
  const std::uint32_t kept = keep_gaps ? used_ : size_;
  const Array old = *this;
  start_table(std::bit_ceil(std::max(kLeastCapacity, kept + kept / 4 + 1)));
  if (old.is_packed() && size_ > 0) next_index_ = run_size_ = size_;
  packed_size_ = used_ = 0;
  for (Position at = 0; at < old.used_; ++at) {
    const bool gap = !old.value_at(at).is_defined();
    if (gap && !keep_gaps) {
      if (at < old.cursor_) --cursor_;
      continue;
    }
    String* const name = old.is_packed() ? nullptr : old.buckets_[at].name;
    const std::int64_t index = old.is_packed() ? at : old.buckets_[at].index;
    const std::uint64_t hash = name != nullptr ? index : hash_of(index);
    const Position next = gap ? kNone : std::exchange(chain_of(hash), used_);
    new (buckets_ + used_++) Bucket{std::move(old.value_at(at)), next, name, index};
  }
  if (old.capacity_ > 0) Heap::current().free(old.values_, old.storage_bytes());
}

Value& Array::add_hashed(Key key) {
  if (is_packed() || used_ == capacity_) [[unlikely]]
    capacity_ == 0 ? start_table(kLeastCapacity) : rehash();
  if (key.name != nullptr) {
    ++key.name->count;
  } else {
    if (key.index >= next_index_) next_index_ = key.index == INT64_MAX ? INT64_MAX : key.index + 1;
    if (used_ == 0) run_start_ = key.index;
    if (run_size_ == used_ && key.index >= run_start_ &&
        static_cast<std::uint64_t>(key.index) - run_start_ == run_size_)
      ++run_size_;
  }
  const Position next = std::exchange(chain_of(key), used_);
  const std::int64_t index = key.name != nullptr ? key.name->hash() : key.index;
  ++size_;
  return (new (buckets_ + used_++) Bucket{Value::null(), next, key.name, index})->value;
}

}  // namespace offtrace::runtime
