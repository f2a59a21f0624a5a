// Which ways one build's compiler takes for ordinary programs, against which a bug's stand out.
//
// It answers two questions about an edge. How many ordinary programs take it? That is measured
// once, by watching a few hundred generated ones. And do they need it? That is found out when it is
// first asked, by flipping the branch for a few of those that take it. Both are cached for the
// build, and those programs run without the user's settings, so that other settings need no more.
//
// Neither answer depends on which other edges are watched. So a profile can be taken of just the
// edges of one program, in a fraction of the time, and be filled in later.
#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "harness/model/target.h"
#include "reducers/reproducer.h"
#include "triage/experiments/build_cache.h"
#include "triage/tuning.h"

namespace offtrace::triage {

// Makes a short, hot program, and another for each seed.
using OrdinaryProgram = std::function<harness::Subject(std::uint64_t seed)>;

// Changes with the generator, and so names what was learnt from its programs.
std::uint64_t hash_of(const OrdinaryProgram& ordinary_program);

// Threads may share it, each with its own target.
class BranchProfile {
 public:
  // Of all edges, or of those that `only_for` takes. `on_progress` may throw.
  BranchProfile(harness::Target& target, OrdinaryProgram ordinary_program, const BuildCache& cache,
                unsigned jobs, const std::function<void()>& on_progress,
                const reducers::Reproducer* only_for = nullptr);

  // Those that are worth watching, since most programs do not take them. Sorted.
  const harness::Edges& uncommon() const { return uncommon_; }
  // Of the programs, those that take the edge under whichever JIT takes it most.
  double share_taking(harness::Edge edge) const;

  // Whether programs that were right go wrong when the edge is blocked, or are no longer compiled.
  // The answer is kept.
  bool is_needed(harness::Target& target, harness::Edge edge) const;
  // Takes in the answers that other processes have found, and gives them its own.
  void share_answers() const;

 private:
  struct Use {
    double share = 0;
    std::vector<std::size_t> programs;  // a few that take it, the smallest first
  };

  reducers::Reproducer program(std::size_t number) const;
  bool load(const std::string& name);
  void save(const std::string& name) const;
  void take(harness::Target& target, harness::Edges watched, unsigned jobs,
            const std::function<void()>& on_progress);
  // What it does when it is compiled, unless that is wrong.
  std::optional<harness::Outcome> right_outcome(harness::Target& target, std::size_t number) const;

  OrdinaryProgram ordinary_program_;
  std::vector<harness::Configuration> rows_;
  BuildCache cache_;
  std::string name_;
  std::unordered_map<harness::Edge, Use> uses_;
  harness::Edges uncommon_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::size_t, std::optional<harness::Outcome>> outcomes_;
  mutable std::unordered_map<harness::Edge, bool> needed_;
};

// Those of `among`, which is sorted, that a run takes, the first to be taken first.
harness::Edges edges_of(harness::Target& target, const reducers::Reproducer& reproducer,
                        std::span<const harness::Edge> among,
                        support::Seconds timeout = tuning::kTimeToWatch);

}  // namespace offtrace::triage
