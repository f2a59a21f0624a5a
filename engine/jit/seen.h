// What a slot or a cell held when a trace was recorded.
#pragma once

#include "engine/jit/ir/ir.h"

namespace offtrace::jit {

// Pointers in here are only ever compared, since the value may be gone.
struct Seen {
  Type slot = Type::Undefined;  // what was there
  Type held = Type::Undefined;  // past an address, if the instruction follows one
  Type type = Type::Undefined;  // and past a reference; the rest describes this value
  bool is_constrained = false;  // the reference has a declared type
  bool is_packed = false;
  bool has_room = false;  // for one more element
  bool is_shared = false;
  std::uint64_t bits = 0;
  std::uint64_t size = 0;  // of a string or an array
  const runtime::Class* cls = nullptr;

  bool is(Type other) const { return type == other; }
  bool is_defined() const { return type != Type::Undefined; }
  std::int64_t as_int() const { return static_cast<std::int64_t>(bits); }
  // A copy of the value, or Undefined if it was counted.
  runtime::Value scalar() const {
    return runtime::is_counted(type) ? runtime::Value() : runtime::Value::adopt(type, bits);
  }
};

// `held` is `slot` itself, or what it is the address of.
Seen see(const runtime::Value& slot, const runtime::Value& held);
inline Seen see(const runtime::Value& value) {
  return see(value, value);
}

}  // namespace offtrace::jit
