// What programs have made the JIT do, as a set of hashed features.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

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

// Counts how often each feature and opcode has been seen in this run.
class Rarity {
 public:
  // Counts a program, and says how much it showed that few others have. That foretells where new
  // features will come from long before enough of them have come to tell.
  double add(const Observed& observed);

 private:
  std::unordered_map<std::uint32_t, std::uint32_t> features_;
  std::map<std::string, std::uint32_t, std::less<>> opcodes_;
};

}  // namespace offtrace::fuzz
