// What is on record of a finding and its witnesses. It is plain data, which store/ reads and
// writes.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "harness/oracle/oracle.h"
#include "reducers/reproducer.h"
#include "triage/grouping/severity.h"
#include "triage/grouping/signature.h"

namespace offtrace::triage {

// A small program that shows a cause.
struct Witness {
  std::string id;  // what a lesson calls it; a finding has that of its first witness
  reducers::Reproducer reproducer;
  Signature signature;
  std::string setup;       // see setup_id(): where the signature was taken, or empty
  bool is_absent = false;  // the target at hand gets it right, so no hit there has its cause

  harness::Symptom symptom;
  std::string low_priority;   // see explain/priority.h
  std::string introduced_in;  // the id of a build that gets it wrong, and whose predecessor did not

  Severity severity() const { return severity_of(symptom, reproducer); }
  bool is_introduced_in(const std::string& build_id) const {
    return !introduced_in.empty() && introduced_in == build_id;
  }
};

// A place at which to look for the mistake.
struct Suspect {
  harness::CodePlace place;
  // Of a flip: whether it is the jump that has to be blocked. Without one, it is where php stopped.
  std::optional<bool> jumps;
  double share = 0;  // of ordinary programs that go the same way
  bool is_near_miss = false;

  std::string where() const;  // "ir_folding (ext/opcache/jit/ir/ir_fold.h:3335)"
  std::string_view evidence() const;

  friend bool operator==(const Suspect&, const Suspect&) = default;
};

// A title that also names the first suspect.
std::string with_place(const std::string& title, std::span<const Suspect> suspects);

// Whether a wrong output shows the target's memory. See experiments/exposure.h.
struct Exposure {
  std::string reason;  // completes "the wrong output ...", and never quotes it

  bool shows_memory() const { return !reason.empty(); }
  // For a finding whose own output may be as plain as 0.
  Exposure of_another_program() const;
};

// What `recheck` found on one build.
struct Check {
  // Absent is right, on a build that is older than all which have it.
  enum class Status : std::uint8_t { Present, Fixed, Regressed, Absent };

  std::string target;  // as TargetInfo names it
  std::string build_id;
  std::string options;  // such as its faults
  Status status = Status::Present;
  std::pair<int, std::int64_t> age;  // its version and when it was built, or zeros

  static Check on(const harness::TargetInfo& target, Status status = Status::Present);
  bool is_of_same_build(const Check& other) const {
    return target == other.target && build_id == other.build_id && options == other.options;
  }
  friend bool operator==(const Check&, const Check&) = default;
};

inline constexpr std::array<std::string_view, 4> kCheckNames = {"present", "fixed", "regressed",
                                                                "absent"};
constexpr std::string_view name_of(Check::Status status) {
  return kCheckNames[static_cast<std::size_t>(status)];
}

// A finding as its folder has it.
struct StoredFinding {
  std::string id;
  std::filesystem::path folder;
  std::string title;               // without the place
  harness::Symptom symptom;        // of repro.php
  std::set<harness::Kind> kinds;   // of all its hits
  std::vector<Witness> witnesses;  // the first is repro.php
  std::string joined_to;       // the id of an older finding that has turned out to have its cause
  std::vector<Check> checks;   // the oldest build first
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
  std::string stream;  // that they are of, unless it is the output
  std::vector<Suspect> suspects;
  double seconds_before = 0;

  // From a Catalogue.
  std::vector<std::string> aliases;  // the ids of findings that are joined to it
  std::string label;
  bool is_ignored = false;
  bool is_introduced = false;  // in the folder's latest build
  // The ids of all that the same build has fixed, its own too. They share one list.
  std::shared_ptr<const std::vector<std::string>> fixed_together;

  std::filesystem::path repro() const { return folder / "repro.php"; }
  std::string full_title() const { return with_place(title, suspects); }
  bool is_newly_introduced() const { return is_new && is_introduced && !is_ignored; }
  // The witness that matters most. Its severity and its priority are the finding's.
  const Witness& gravest() const;
  // The check of the first build of those that have been right since, or null.
  const Check* fix() const;
  // The ids of others that the same build has fixed.
  std::vector<std::string> fixed_with() const;
  // The same for people, who get the first few and a count. Empty if there are none.
  std::string fixed_with_text() const;
  // Adds the result on one more build, and returns what that makes of it.
  Check::Status note_check(Check check, bool is_wrong);

  // Counts a joined finding with this one.
  void take_in(const StoredFinding& joined);

  // Adds a new witness, or gives one that it has another signature.
  void put_witness(const Witness& witness);

  // Once shown, memory stays so.
  void note_exposure(const Exposure& found);
};

void name_those_fixed_together(std::vector<StoredFinding>& findings);

// The oldest first, and those that are joined to another last.
void sort_by_seniority(std::vector<StoredFinding>& findings);

// What the latest build has brought comes first. The rest goes by severity, and then by hits.
void sort_by_urgency(std::vector<StoredFinding>& findings);
// For a list that people read: keeps the order, but for those of low priority.
void put_low_priority_last(std::vector<StoredFinding>& findings);

}  // namespace offtrace::triage
