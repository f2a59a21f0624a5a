// A campaign's folder, apart from its findings. What is damaged reads as if it were missing, and
// other failures throw support::Error.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/campaign/block_coverage.h"
#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/stats.h"
#include "support/held_folder.h"
#include "triage/store/hit_store.h"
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
  CampaignFolder(std::filesystem::path path, triage::Salvage::Note note)
      : path_(std::move(path)), salvage_(std::move(note)), hits_(path_) {}
  // Creates the folder if need be, and holds it against other campaigns and against a move.
  static CampaignFolder hold(const std::filesystem::path& path, const triage::Salvage::Note& note);

  const std::filesystem::path& path() const { return path_; }
  const triage::Salvage& salvage() const { return salvage_; }
  const triage::HitStore& hits() const { return hits_; }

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

 private:
  void read_if_sound(const std::filesystem::path& file,
                     const std::function<void(triage::Json&)>& take) const;

  std::filesystem::path path_;
  triage::Salvage salvage_;
  triage::HitStore hits_;
  std::unique_ptr<support::HeldFolder> held_;
};

}  // namespace offtrace::fuzz
