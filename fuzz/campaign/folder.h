// A campaign's folder, apart from its findings. Failures throw support::Error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/stats.h"
#include "harness/subject.h"
#include "support/descriptor.h"
#include "triage/store/stored_json.h"

namespace offtrace::fuzz {

triage::Json counts_json(const Counts& counts);

struct CorpusEntry {
  std::string source;
  std::vector<std::uint32_t> features;  // all that it showed; empty for a user's own program
};

class CampaignFolder {
 public:
  // For reading only, which is safe while a campaign runs there.
  explicit CampaignFolder(std::filesystem::path path) : path_(std::move(path)) {}
  // Creates the folder if need be, and holds it against other campaigns.
  static CampaignFolder hold(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  // These two give an empty result for a new campaign.
  Stats load_stats() const;
  Coverage load_coverage() const;
  void save(const Stats& stats) const;
  void save(const Coverage& coverage) const;

  std::vector<CorpusEntry> load_corpus() const;
  void add_to_corpus(const CorpusEntry& entry) const;
  // Leaves alone a file that a user put there.
  void remove_from_corpus(const CorpusEntry& entry) const;

  // Hits that no run has had time to reduce. Their settings are in Program::ini.
  std::vector<harness::Subject> load_hits() const;
  void replace_hits(const std::vector<harness::Subject>& hits) const;

 private:
  std::filesystem::path path_;
  support::Descriptor lock_;
};

}  // namespace offtrace::fuzz
