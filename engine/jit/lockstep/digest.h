// A value in a form that outlasts its heap, and can be compared with a value on another.
#pragma once

#include <string>

#include "engine/runtime/value.h"

namespace offtrace::jit {

struct Digest {
  runtime::Type type = runtime::Type::Undefined;  // behind any reference
  bool is_reference = false;
  std::uint32_t size = 0;  // of a string or an array; the number of an object
  std::uint64_t bits = 0;  // of a scalar; else a hash of some of its contents

  friend bool operator==(const Digest&, const Digest&) = default;
};

// Takes a bounded time, whatever the value.
Digest digest_of(const runtime::Value& value);
// "0", "1.5" or "a string of length 3".
std::string describe(const Digest& digest);

}  // namespace offtrace::jit
