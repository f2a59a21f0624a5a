// Joins campaigns, such as the shards of one seed, into a campaign that can itself go on.
//
// Every part is joined so that a second merge of the same input changes nothing: counts by their
// seed and shard, hits by the furthest place that each has reached, and findings by their ids and
// programs. The matcher then groups the findings, and the corpus is cut down to a cover of its
// features.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "fuzz/campaign/folder.h"
#include "triage/store/store.h"

namespace offtrace::fuzz {

struct MergeResult {
  Counts counts;
  std::size_t features = 0;
  std::size_t corpus = 0;
  std::size_t pruned = 0;  // programs whose features the rest of the corpus shows too
  std::size_t waiting = 0;
  std::vector<triage::StoredFinding> findings;  // all that `out` holds
};

// Runs no program and changes no input. `out` may hold a campaign already, and merging the same
// input again changes nothing. Throws support::Error.
MergeResult merge_campaigns(std::span<const std::filesystem::path> paths,
                            const std::filesystem::path& out, const triage::Salvage::Note& note);

// Splits off and returns the entries that add no feature to the others.
std::vector<CorpusEntry> prune(std::vector<CorpusEntry>& corpus);

}  // namespace offtrace::fuzz
