// The findings of a campaign or a triage, one folder each under findings/.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "triage/causes/lessons.h"
#include "triage/causes/symptom.h"
#include "triage/causes/witness.h"
#include "triage/finding.h"
#include "triage/store/salvage.h"
#include "triage/store/stored_json.h"

namespace offtrace::triage {

// What `recheck` found on one build.
struct Check {
  enum class Status : std::uint8_t { Present, Fixed, Regressed };

  std::string target;  // as TargetInfo names it
  std::string build_id;
  std::string options;  // such as its faults
  Status status = Status::Present;

  static Check on(const harness::TargetInfo& target, Status status = Status::Present);
  bool is_of_same_build(const Check& other) const {
    return target == other.target && build_id == other.build_id && options == other.options;
  }
};

inline constexpr std::array<std::string_view, 3> kCheckNames = {"present", "fixed", "regressed"};
constexpr std::string_view name_of(Check::Status status) {
  return kCheckNames[static_cast<std::size_t>(status)];
}

// A finding as its folder has it.
struct StoredFinding {
  std::string id;
  std::filesystem::path folder;
  std::string title;
  Symptom symptom;
  std::vector<Witness> witnesses;  // the first is repro.php
  std::string joined_to;       // the id of an older finding that has turned out to have its cause
  std::vector<Check> checks;   // the latest last
  std::int64_t unix_time = 0;  // when it was found
  Exposure exposure;
  bool is_exposure_judged = false;  // the first release did not

  harness::Ini ini;
  harness::Ini common_ini;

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

  // From a Catalogue.
  std::vector<std::string> aliases;  // the ids of findings that are joined to it
  std::string label;
  bool is_ignored = false;

  std::filesystem::path repro() const { return folder / "repro.php"; }
  // Counts a joined finding with this one, in memory.
  void take_in(const StoredFinding& joined);

  // These write to the folder too.
  void save_hits(std::uint64_t count);
  void save_join(const std::string& to);
  void save_checks(std::vector<Check> all);
  void save_witness(const Witness& witness);  // a new one, or one with another signature
  void remove_witness(const std::string& witness_id);
};

// Reads the finding in `folder`. Throws support::Error.
StoredFinding load_finding(const std::filesystem::path& folder);
// Those under findings/ in `campaign`, by seniority. Throws support::Error.
std::vector<StoredFinding> load_findings(const std::filesystem::path& campaign,
                                         const Salvage& salvage);

// The oldest first, and those that are joined to another last.
void sort_by_seniority(std::vector<StoredFinding>& findings);

// Gives the finding an id, which it keeps for good, unless it has had one as a witness. Its folder
// appears whole or not at all.
StoredFinding store_finding(const std::filesystem::path& campaign, const Finding& found,
                            std::string id = "");

// Only these fields of its finding.json change, so what other versions wrote there stays.
void update_finding(const std::filesystem::path& folder, const Json& fields);

// Stores the verdict, and puts a warning in the report. Once shown, memory stays so.
void record_exposure(StoredFinding& finding, const Exposure& exposure);

// Puts first those that are the least like the others, which are the likeliest to be news.
void sort_most_unlike_first(std::vector<StoredFinding>& findings);

// Its entry in the `findings` list of the JSON output.
Json summary_json(const StoredFinding& finding);

}  // namespace offtrace::triage
