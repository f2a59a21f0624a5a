// The code that a compiler gets wrong in a user's program, and the ways to live with that.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/model/mode.h"

namespace offtrace::harness {

inline constexpr std::string_view kTopLevel = "{main}";

struct Culprit {
  std::string function;  // "Shop\Cart::total", "{closure}" or kTopLevel
  std::string file;
  std::uint32_t line = 0;
};

struct Blame {
  std::vector<Culprit> culprits;          // the likeliest first
  std::vector<std::string> loaded_files;  // in order
};

struct Workaround {
  std::string description;
  Ini ini;  // over the settings that fail, as php.ini spells them
  // Each path that those name, with its text. No other text is there yet: a php.ini may use it.
  std::map<std::string, std::string> files;
};

// The first of them that works is enough.
struct Alternatives {
  std::vector<Workaround> ways;
  Ini all_at_once;  // if these do not help, no one way will
};

}  // namespace offtrace::harness
