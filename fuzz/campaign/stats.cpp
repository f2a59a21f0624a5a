#include "fuzz/campaign/stats.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"

namespace offtrace::fuzz {

Counts operator+(Counts one, const Counts& other) {
#define ROW(member) one.member += other.member;
  OFFTRACE_COUNTS(ROW)
#undef ROW
  one.seconds += other.seconds;
  return one;
}

Counts operator-(Counts later, const Counts& earlier) {
  // A hit of an earlier run may have been refuted in this one.
#define ROW(member) later.member -= std::min(later.member, earlier.member);
  OFFTRACE_COUNTS(ROW)
#undef ROW
  later.seconds -= earlier.seconds;
  return later;
}

void Stats::set_target(const std::string& name, const harness::Family& sort,
                       const std::string& folder) {
  if (!target.empty() && family != sort) {
    throw support::Error(
        fmt::format("{} holds a campaign on {}, which cannot go on with {}; give another --out",
                    folder, target, name));
  }
  target = name;
  family = sort;
}

void Stats::record(const Sample& sample) {
  constexpr std::size_t kMostSamples = 400;
  const std::size_t size = history.size();
  const double spacing = sample.seconds / kMostSamples;
  if (size >= 2 && history[size - 1].seconds - history[size - 2].seconds < spacing)
    history.pop_back();
  history.push_back(sample);
  if (history.size() <= kMostSamples) return;
  std::vector<Sample> thinned;
  for (const Sample& each : history) {
    if (thinned.empty() || each.seconds - thinned.back().seconds >= 2 * spacing ||
        &each == &history.back()) {
      thinned.push_back(each);
    }
  }
  history = std::move(thinned);
}

}  // namespace offtrace::fuzz
