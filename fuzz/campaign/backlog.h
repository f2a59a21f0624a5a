// Hits that wait to be reduced.
//
// A common bug is hit far faster than hits can be reduced. So reduction gets a share of the time,
// which shrinks while it turns up only repeats, and goes to the hits least like what is known.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "fuzz/campaign/planner.h"
#include "fuzz/findings/bucket.h"

namespace offtrace::fuzz {

struct Hit {
  Candidate candidate;
  diff::Configuration configuration;
  Symptom symptom;
  Fingerprint fingerprint;
};

class Backlog {
 public:
  static constexpr std::size_t kMostHits = 200;

  // When there are too many, drops the least promising.
  void add(Hit hit);

  // The most promising hit, if its symptom is a new one or reduction is owed time.
  // `worked` is the time of all jobs so far.
  std::optional<Hit> take(support::Seconds worked);

  // Tells of the end of a reduction that take() began.
  void settle(const Symptom& symptom, bool was_new, support::Seconds spent);
  // Tells of a reduced program, so that hits which contain the like of it wait.
  void learn(const Fingerprint& reduced);

  // Whether some hit has a symptom that no reduction has had.
  bool has_urgent() const { return has_urgent_; }
  std::size_t size() const { return waiting_.size(); }
  std::vector<diff::Program> programs() const;

 private:
  struct Waiting {
    Hit hit;
    double familiarity = 0;
  };
  struct Record {
    support::Seconds spent{};
    int were_new = 0;
  };

  bool is_urgent(const Symptom& symptom) const;
  double promise(const Waiting& waiting) const;

  std::vector<Waiting> waiting_;
  std::map<Symptom, Record> records_;
  std::vector<Fingerprint> reduced_;
  support::Seconds spent_{};
  support::Seconds earned_{};
  support::Seconds worked_{};
  bool has_urgent_ = false;
  double novelty_ = 1;  // the share of recent reductions that gave a new finding
};

}  // namespace offtrace::fuzz
