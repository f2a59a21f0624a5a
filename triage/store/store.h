// The findings of a campaign or a triage, one folder each under findings/.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "triage/causes/symptom.h"
#include "triage/finding.h"
#include "triage/store/salvage.h"
#include "triage/store/stored_json.h"

namespace offtrace::triage {

// A finding as its finding.json has it.
struct StoredFinding {
  std::string id;
  std::filesystem::path folder;
  Symptom symptom;
  Signature signature;
  int signature_version = 0;
  Fingerprint fingerprint;
  Exposure exposure;
  bool is_exposure_judged = false;  // the first release did not

  harness::Ini ini;
  harness::Ini common_ini;
  harness::Subject given;  // all but the script and the settings
  harness::Ini environment;
  std::vector<std::string> wrapper;
  std::string target;  // as TargetInfo names it
  harness::Family family;
  std::uint64_t hits = 1;  // programs that were traced to this cause
  bool is_new = false;     // this process stored it

  // For the HTML report. The outputs are excerpts.
  std::string component;
  std::string command;
  std::string expected_output;
  std::string actual_output;
  std::string ending;  // of the wrong run, unless it finished
  std::vector<std::string> what_matters;
  std::string trace_listing;
  std::vector<harness::Bisection::Branch> branches;
  double seconds_before = 0;

  std::filesystem::path repro() const { return folder / "repro.php"; }
  reducers::Reproducer reproducer() const;  // throws support::Error
};

// Reads the finding in `folder`. Throws support::Error.
StoredFinding load_finding(const std::filesystem::path& folder);
// Those under findings/ in `campaign`, by id. Throws support::Error.
std::vector<StoredFinding> load_findings(const std::filesystem::path& campaign,
                                         const Salvage& salvage);

// Only these fields of its finding.json change, so what other versions wrote there stays.
void update_finding(const std::filesystem::path& folder, const Json& fields);

// Stores the verdict, and puts a warning in the report. Once shown, memory stays so.
void record_exposure(StoredFinding& finding, const Exposure& exposure);

// Puts first those that are the least like the others, which are the likeliest to be news.
void sort_most_unlike_first(std::vector<StoredFinding>& findings);

// Its entry in the `findings` list of the JSON output.
Json summary_json(const StoredFinding& finding);

class FindingStore {
 public:
  // Loads what the folder already holds. Throws support::Error.
  FindingStore(std::filesystem::path campaign, const Salvage& salvage);

  // A finding keeps its index.
  const std::vector<StoredFinding>& all() const { return findings_; }

  // Gives the finding an id, which it keeps for good. Its folder appears whole or not at all.
  const StoredFinding& add(const Finding& finding);
  void count_repeat(std::size_t index);
  void record_exposure(std::size_t index, const Exposure& exposure);
  void replace_signature(std::size_t index, const Signature& signature);

 private:
  std::filesystem::path campaign_;
  std::vector<StoredFinding> findings_;
};

}  // namespace offtrace::triage
