// Whether a mode makes a command faster: its processor time, as a share of that with opcache alone.
//
// The runs of the verdict are the first samples. A busy machine disturbs all modes alike, so they
// share one estimate of how much the logarithm of a time varies.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "harness/oracle/oracle.h"

namespace offtrace::harness {

struct Speed {
  double share = 1;
  // Half the width of a 95% interval round it. Single runs give none.
  std::optional<double> uncertainty;
};
using Speeds = std::map<Mode, Speed>;

// From times in seconds. Nothing, without one of the optimizer.
Speeds compare_times(const std::map<Mode, std::vector<double>>& times);

// Of the first row of each mode in a judgement. With `repeats`, it makes more runs, and one
// of those that goes wrong takes an agreement away.
Speeds measure_speeds(Oracle& oracle, Subject subject, Judgement& judgement, bool repeats);

}  // namespace offtrace::harness
