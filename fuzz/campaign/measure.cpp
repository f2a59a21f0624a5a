// Measures what given programs reach of a build's compiler.

#include <algorithm>
#include <iterator>

#include "fuzz/campaign/block_coverage.h"
#include "support/error.h"
#include "support/guarded.h"
#include "support/parallel.h"

namespace offtrace::fuzz {
namespace {

constexpr std::size_t kProgramsPerVariation = 50;

}  // namespace

BlockCoverage measure_blocks(harness::Target& target, std::span<const harness::Subject> programs,
                             const harness::Limits& limits, unsigned jobs) {
  support::Guarded<BlockCoverage> coverage(BlockCoverage::of(target));
  if (coverage.lock()->code_id.empty())
    throw support::Error("coverage needs a real PHP with a fork server, and cannot see into " +
                         target.info().name);

  const harness::Targets clones = clones_of(&target, jobs);
  support::for_each_index(programs.size(), jobs, [&](std::size_t index, unsigned job) {
    std::vector<harness::Configuration> rows = target.profile().matrix(programs[index]);
    // A campaign varies the settings too, and some blocks need that.
    std::ranges::move(
        target.profile().for_trial(programs[index], index / kProgramsPerVariation, index),
        std::back_inserter(rows));
    for (const harness::Configuration& configuration : rows) {
      const harness::Blocks dark = coverage.lock()->dark();
      // The first shows the start-up too, which a fork server has behind it.
      const harness::Outcome outcome = clones[job]->run(
          programs[index], configuration,
          {.limits = limits, .blocks = dark, .fresh_process = index == 0, .counts_traces = false});
      coverage.lock()->add(outcome.blocks);
    }
  });
  return *coverage.lock();
}

}  // namespace offtrace::fuzz
