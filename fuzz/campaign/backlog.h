// Hits that wait to be reduced.
//
// A common bug is hit far faster than hits can be reduced. So reduction gets a share of the time,
// which shrinks while it turns up only repeats, and goes to the groups of hits that have paid, and
// within them to the hits that known bugs explain least.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "fuzz/campaign/blame.h"
#include "fuzz/campaign/planner.h"
#include "triage/causes/symptom.h"

namespace offtrace::fuzz {

// Hits that have different groups are unlikely to have the same cause.
struct Group {
  triage::Symptom symptom;
  unsigned probes_failed = 0;  // a bit for each of some other configurations
  bool is_explained = false;   // the mask makes it right

  friend bool operator<(const Group& left, const Group& right) {
    return std::tie(left.is_explained, left.probes_failed, left.symptom) <
           std::tie(right.is_explained, right.probes_failed, right.symptom);
  }
};

// A hit's place in the HitStore.
struct Filed {
  std::filesystem::path file;
  // Where it was found, if not on this build, which then cannot refute it.
  std::optional<std::string> other_build;
};

struct Hit {
  Candidate candidate;
  harness::Configuration configuration;
  Group group;
  triage::Fingerprint fingerprint;
  Filed filed;
};

class Backlog {
 public:
  // When there are too many, gives up the least promising.
  std::optional<Hit> add(Hit hit);

  // The most promising hit, if its group is a new one or reduction is owed time.
  // `worked` is the time of all jobs so far.
  std::optional<Hit> take(support::Seconds worked);

  // Tells of the end of a reduction that take() began.
  void settle(const Group& group, bool was_new, support::Seconds spent);
  // The same for one that was not needed after all.
  void spend(const Group& group, support::Seconds spent);
  // Tells of a reduced program, so that hits which it explains wait. One from before this run has
  // no group.
  void learn(const Group& group, const triage::Fingerprint& reduced);
  void learn(const triage::Fingerprint& reduced) { known_.push_back(reduced); }
  // Tells of any program that was tried, for comparison with the hits.
  void sample(const triage::Fingerprint& subject) { census_.add(subject); }

  // Whether some hit is of a group from which none has been reduced.
  bool has_urgent() const { return has_urgent_; }
  std::size_t size() const { return waiting_.size(); }

 private:
  struct Waiting {
    Hit hit;
    double chance_of_new_bug = 1;
  };
  struct Record {
    support::Seconds spent{};
    int were_new = 0;
  };

  bool is_urgent(const Group& group) const;
  Blame& blame_for(const Group& group);
  double promise(const Waiting& waiting) const;

  std::vector<Waiting> waiting_;
  std::map<Group, Record> records_;
  std::map<Group, Blame> blames_;
  std::vector<triage::Fingerprint> known_;
  Census census_;
  support::Seconds spent_{};
  support::Seconds earned_{};
  support::Seconds worked_{};
  bool has_urgent_ = false;
  double novelty_ = 1;  // the share of recent reductions that gave a new finding
};

}  // namespace offtrace::fuzz
