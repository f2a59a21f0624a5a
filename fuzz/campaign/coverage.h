// What programs have made the JIT do, as a set of hashed features.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <unordered_set>

#include "harness/oracle/oracle.h"

namespace offtrace::fuzz {

using harness::Observed;

// From every run of a program. The features and the blocks are sorted, without repeats.
Observed observe(const harness::TargetProfile& profile, const harness::Judgement& judgement);

struct Coverage {
  std::unordered_set<std::uint32_t> features;
  std::set<std::string, std::less<>> opcodes;

  // Returns how many of the features are new.
  std::size_t add(const Observed& observed);
};

}  // namespace offtrace::fuzz
