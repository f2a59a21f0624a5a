// The findings of a campaign, one folder each under findings/.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "fuzz/findings/bucket.h"
#include "fuzz/findings/finding.h"
#include "fuzz/stored_json.h"

namespace offtrace::fuzz {

// What a campaign needs to know of a finding that is on disk.
struct StoredFinding {
  std::string id;
  std::filesystem::path folder;
  Symptom symptom;
  std::string signature;
  Fingerprint fingerprint;

  diff::Ini ini;
  diff::Ini common_ini;
  diff::Ini environment;
  std::vector<std::string> wrapper;
  std::string target;  // as TargetInfo names it
  bool on_php = false;
  std::uint64_t hits = 1;  // reduced programs that had this signature
  bool is_new = false;     // this process stored it

  std::filesystem::path repro() const { return folder / "repro.php"; }
};

// Reads the finding in `folder`. Throws support::Error.
StoredFinding load_finding(const std::filesystem::path& folder);

// Its entry in the `findings` list of the JSON output.
Json summary_json(const StoredFinding& finding);

class FindingStore {
 public:
  // Loads what the campaign's folder already holds. Throws support::Error.
  explicit FindingStore(std::filesystem::path campaign);

  const std::vector<StoredFinding>& all() const { return findings_; }

  // If a finding has this signature, counts one more hit of it and returns true.
  bool count_repeat(const std::string& signature);

  // Gives the finding an id. Its folder appears whole or not at all.
  const StoredFinding& add(Finding finding);

 private:
  std::filesystem::path campaign_;
  std::vector<StoredFinding> findings_;
};

}  // namespace offtrace::fuzz
