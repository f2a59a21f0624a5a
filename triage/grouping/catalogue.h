// The findings of a folder and the bugs that the user knows of, as causes.
//
// `Causes` knows only witnesses. This adds where each is kept, so that a cause has a name, a count
// of hits and a finding that stands for it. It runs nothing and writes nothing: what it has changed
// in a finding waits in take_changes(), for the store.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "triage/grouping/causes.h"
#include "triage/grouping/record.h"

namespace offtrace::triage {

// These are counted, and not reported.
struct KnownBugs {
  struct Program {
    std::filesystem::path file;
    std::string id;
    harness::Subject subject;
  };

  std::vector<StoredFinding> findings;
  std::vector<Program> programs;
  // The witnesses that earlier runs have added to those, each after the id of the one that it
  // joins.
  using Learnt = std::vector<std::pair<std::string, Witness>>;
  Learnt learnt;
};

// A fingerprint by which a repeat of a cause is recognised without being reduced.
struct Shortcut {
  std::size_t cause = 0;
  std::vector<std::string> edges;
  std::set<harness::Kind> kinds;  // in which the cause has shown
  bool is_introduced = false;
  // Otherwise a hit that it makes right is only a lookalike, which is likely to have this cause.
  bool is_sure = false;

  friend bool operator==(const Shortcut&, const Shortcut&) = default;
};

// What a cause is called.
struct Listing {
  std::string name;       // a finding's id, or a known bug's path
  bool is_known = false;  // or ignored
};

// A known bug comes before any finding, so what the user knows names a cause.
class Catalogue {
 public:
  // `build_id` is the folder's latest.
  Catalogue(std::vector<StoredFinding> findings, KnownBugs known, Lessons lessons,
            std::string build_id);

  const Causes& causes() const { return causes_; }
  Listing listing_of(std::size_t cause) const;
  // As opposed to a known bug.
  bool is_own(std::size_t witness) const { return homes_[witness].known_name.empty(); }
  // The cause that a finding, a witness or a known bug of this name has now.
  std::optional<std::size_t> cause_named(const std::string& name) const;
  // The ids in lessons that name nothing here.
  std::set<std::string> unknown_ids() const;

  // Those of the most often hit cause first.
  std::vector<Shortcut> shortcuts() const;
  // The first that has such a witness on this build.
  std::optional<std::size_t> cause_with(const std::function<bool(const Witness&)>& is_such,
                                        bool is_introduced) const;
  std::optional<std::size_t> match(const Witness& witness) const {
    return causes_.match(witness, build_id_);
  }

  // One for each cause that has any in the folder: the oldest, with the others' hits and ids.
  std::vector<StoredFinding> findings() const;
  // The findings, of the folder and known ones, that a check has last found fixed.
  std::vector<StoredFinding> fixed_findings() const;
  // Witnesses that a lesson has parted from the finding that they are filed under.
  std::vector<Witness> strays() const;

  void replace_witnesses(const std::map<std::size_t, Witness>& witnesses);
  // The witness whose put-off flips are most worth seeking. A crash with a place needs none.
  std::optional<std::size_t> next_to_get_flips(const std::string& code_id) const;
  // Does nothing for a known cause.
  void set_suspects(std::size_t cause, std::vector<Suspect> suspects);
  // Returns its cause. If a stray has its id, it takes that one's place.
  std::size_t add_finding(StoredFinding finding);
  void add_witness(std::size_t cause, Witness witness);
  void count_repeat(std::size_t cause, harness::Kind kind, const Exposure& exposure);
  // Does nothing for a known finding, whose folder is only read.
  void set_checks(const StoredFinding& checked);

  // Each finding that has changed since the last call: as it was then, and as it is.
  std::vector<std::pair<StoredFinding, StoredFinding>> take_changes();
  KnownBugs::Learnt take_learnt() { return std::exchange(learnt_, {}); }

 private:
  // Where a witness is kept.
  struct Home {
    std::optional<std::size_t> finding;  // in findings_
    std::string known_name;
    std::uint64_t repeats = 0;  // that no finding counts
  };

  void enter(std::size_t finding, std::map<std::string, std::size_t>& firsts);
  StoredFinding& edit(std::size_t finding);
  void regroup();
  std::uint64_t sightings_of(std::size_t cause) const;
  // The first of the folder's own findings with this cause.
  std::optional<std::size_t> finding_of(std::size_t cause) const;
  bool is_ignored(std::size_t cause) const;

  std::vector<StoredFinding> findings_;  // the known ones first
  std::size_t known_findings_;
  std::map<std::size_t, std::size_t> first_witnesses_;  // of each of those
  std::vector<Home> homes_;
  Causes causes_;
  std::map<std::size_t, StoredFinding> before_edits_;
  KnownBugs::Learnt learnt_;
  std::string build_id_;
};

}  // namespace offtrace::triage
