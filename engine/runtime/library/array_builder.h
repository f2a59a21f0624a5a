// Builds the array that a builtin returns, and charges the run for it.
#pragma once

#include "engine/runtime/context.h"

namespace offtrace::runtime::library {

class ArrayBuilder {
 public:
  // `capacity` is for a result that will be a list.
  explicit ArrayBuilder(Context& context, std::uint32_t capacity = 0)
      : context_(context), result_(Value::adopt(Array::make(capacity))) {}

  [[gnu::always_inline]] void append(Value value) {
    count_one();
    if (!array().append(std::move(value))) {
      context_.error("{}", kNoNextIndex);
    }
  }
  void set(Key key, Value value) {
    count_one();
    array().set(key, std::move(value));
  }
  // These copy an entry of another array. The second gives an int key the next index instead.
  void keep(const Array::Entry& entry) { set(entry.key, entry.value.for_copy()); }
  [[gnu::always_inline]] void renumber(const Array::Entry& entry) {
    if (entry.key.name != nullptr) return keep(entry);
    append(entry.value.for_copy());
  }

  Array& array() const { return *result_.as_array(); }
  Value finish() { return std::move(result_); }

 private:
  void count_one() {
    if (++added_ % Context::kElementsPerStep == 0) context_.charge_steps(1);
  }

  Context& context_;
  Value result_;
  std::size_t added_ = 0;
};

}  // namespace offtrace::runtime::library
