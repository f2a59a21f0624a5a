// Which basic blocks of one build's compiler have been reached.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "harness/model/instrumentation.h"
#include "harness/model/target.h"
#include "triage/reports/page.h"

namespace offtrace::fuzz {

struct BlockCoverage {
  std::string code_id;  // see harness::Instrumentation; empty where there is none
  std::string target;   // as TargetInfo names it
  std::vector<harness::Piece> pieces;
  // Both by block.
  std::vector<bool> reached;
  std::vector<bool> in_corpus;  // reached by a program that the corpus has

  // With nothing reached.
  static BlockCoverage of(harness::Target& target);

  std::size_t count_reached() const;
  harness::Blocks dark() const;
  // Returns those that were dark.
  harness::Blocks add(const harness::Blocks& blocks);
  // Adds what another campaign reached, if that ran on the same build or this one on none.
  void join(const BlockCoverage& other);
  // Those with the most unreached blocks come first.
  std::vector<triage::FunctionCoverage> by_function() const;
  // Of these blocks, in the order of the source. Each has "file:line" for a name.
  std::vector<triage::FunctionCoverage> by_line(const harness::Blocks& blocks,
                                                std::span<const harness::SourceLine> lines) const;
};

// Runs each in all of the target's matrix. Throws support::Error if it has no instrumentation.
BlockCoverage measure_blocks(harness::Target& target, std::span<const harness::Subject> programs,
                             const harness::Limits& limits, unsigned jobs);

}  // namespace offtrace::fuzz
