// Cures of the bugs that keep being hit. With all of them blocked, PHP behaves much as if those
// bugs were fixed, so one run tells a hit that they explain from one that is worth reducing.
#pragma once

#include <set>

#include "reducers/reproducer.h"
#include "triage/cures/specimen.h"

namespace offtrace::fuzz {

class Mask {
 public:
  // `shared` cure both a bug and a repeat of it that got past the mask, the most telling first.
  void learn(const harness::Edges& shared);
  // For good: the edge has turned out to be one that right programs need.
  void ban(harness::Edge edge);

  const harness::Edges& edges() const { return edges_; }

 private:
  harness::Edges edges_;
  std::set<harness::Edge> met_;
};

// If the mask makes a right program wrong, the edge of it that does.
std::optional<harness::Edge> find_harmful_edge(const harness::Edges& mask, harness::Target& target,
                                               const reducers::Reproducer& right,
                                               const harness::Outcome& reference);

}  // namespace offtrace::fuzz
