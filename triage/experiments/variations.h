// Small changes to a reduced program, whose results say what its bug depends on.
//
// Each is the kind of thing that a person tries while narrowing down any compiler bug. None is
// written for a particular one.
#pragma once

#include <string>
#include <vector>

#include "triage/experiments/syntax_tools.h"

namespace offtrace::triage {

struct Variation {
  std::string topic;   // for the report: "`0` on line 5"
  std::string change;  // "when the compiler cannot see its value"
  // What the variation takes away, in words that fit other programs too: "a constant zero in
  // comparison". Empty if it changes what the program means, in which case a right result says
  // little, and a wrong one says that the part did not matter.
  std::string removes;
  // How much it says that the bug needs this. A narrow rewrite that gets round few bugs says the
  // most.
  double weight = 0;
  Edit edit;
};

// These keep the meaning, or are dropped when the reference run shows that they did not.
std::vector<Variation> rewrites_of(const Outline& outline);

// These put another operator or constant in the place of each.
std::vector<Variation> substitutions_of(const Outline& outline);

// "`$i & 2`".
std::string quoted(const Site& site);
// "`$i & 2` on line 5".
std::string describe(const Site& site);

}  // namespace offtrace::triage
