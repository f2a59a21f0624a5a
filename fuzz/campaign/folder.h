// A campaign's folder, apart from its findings. What is damaged reads as if it were missing, and
// other failures throw support::Error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fuzz/campaign/block_coverage.h"
#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/stats.h"
#include "triage/store/folder.h"

namespace offtrace::fuzz {

triage::Json counts_json(const Counts& counts);

struct CorpusEntry {
  std::string source;
  std::vector<std::uint32_t> features;  // all that it showed; empty for a user's own program
};

class CampaignFolder : public triage::Folder {
 public:
  using Folder::Folder;

  // These three give an empty result for a new campaign.
  Stats load_stats() const;
  Coverage load_coverage() const;
  BlockCoverage load_blocks() const;
  void save(const Stats& stats) const;
  void save(const Coverage& coverage) const;
  void save(const BlockCoverage& blocks) const;

  std::vector<CorpusEntry> load_corpus() const;
  void add_to_corpus(const CorpusEntry& entry) const;
  // Leaves alone a file that a user put there.
  void remove_from_corpus(const CorpusEntry& entry) const;
};

}  // namespace offtrace::fuzz
