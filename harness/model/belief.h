// What a target's compiler has inferred of a value.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>

namespace offtrace::harness {

struct Belief {
  // As get_debug_type() names them, but with "true" and "false", and "object" for every class.
  using Types = std::set<std::string>;

  Types types;
  Types of_elements;  // if it is an array
  // If it is an int.
  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();

  friend bool operator==(const Belief&, const Belief&) = default;
};

// By the name of a variable: about the value that is assigned to it.
using Beliefs = std::map<std::string, Belief>;

}  // namespace offtrace::harness
