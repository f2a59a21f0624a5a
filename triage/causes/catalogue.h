// The findings of a folder and the bugs that the user knows of, as causes. Runs nothing.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "triage/causes/causes.h"
#include "triage/causes/known.h"
#include "triage/store/store.h"

namespace offtrace::triage {

// What a cause is called.
struct Listing {
  std::string name;       // a finding's id, or a known bug's path
  bool is_known = false;  // or ignored
};

// A known bug comes before any finding, so what the user knows names a cause.
class Catalogue {
 public:
  Catalogue(std::vector<StoredFinding> findings, KnownBugs known, Lessons lessons);

  const Causes& causes() const { return causes_; }
  Listing listing_of(std::size_t cause) const;
  // The cause that a finding, a witness or a known bug of this name has now.
  std::optional<std::size_t> cause_named(const std::string& name) const;
  // How often the matcher has put a program there.
  std::uint64_t sightings_of(std::size_t cause) const;

  // One for each cause that has any in the folder: the oldest, with the others' hits and ids.
  std::vector<StoredFinding> findings() const;
  // The findings, of the folder and known ones, that a check has last found fixed.
  std::vector<StoredFinding> fixed_findings() const;
  // Those that a lesson has parted from the finding that they are filed under.
  std::vector<Witness> strays() const;

  // These keep the folder's files up to date.
  void save_joins();
  void replace_witnesses(const std::map<std::size_t, Witness>& witnesses);
  // Returns its cause. If a stray has its id, it takes that one's place.
  std::size_t add_finding(StoredFinding finding);
  void add_witness(std::size_t cause, Witness witness);
  void count_repeat(std::size_t cause, const Exposure& exposure);
  // Does nothing for a known finding, whose folder is only read.
  void update(const StoredFinding& changed);

 private:
  // Where a witness is kept.
  struct Home {
    std::optional<std::size_t> finding;  // in findings_
    std::string known_name;
    std::uint64_t repeats = 0;  // that no finding counts
  };

  void enter(std::size_t finding, std::map<std::string, std::size_t>& firsts);
  bool is_own(std::size_t witness) const { return homes_[witness].known_name.empty(); }
  // The first of the folder's own findings with this cause.
  std::optional<std::size_t> finding_of(std::size_t cause) const;
  bool is_ignored(std::size_t cause) const;

  std::vector<StoredFinding> findings_;  // the known ones first
  std::size_t known_findings_;
  std::map<std::size_t, std::size_t> first_witnesses_;  // of each of those
  std::vector<Home> homes_;
  Causes causes_;
};

}  // namespace offtrace::triage
