// The one matcher: sorts witnesses into causes, by their signatures and the user's lessons.
//
// Each witness starts as a cause of its own. Two causes are joined if a lesson says so, or their
// witnesses were filed together before. The rest are joined, the closest first, for as long as
// their signatures are alike on average, and one flip covers all their witnesses. That keeps a
// program with two bugs from joining both their causes.
//
// No join may go against a lesson. The result does not depend on the order of the witnesses, and no
// program is run, so `merge` and `report` get the same answers as a campaign does.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "triage/grouping/record.h"
#include "triage/grouping/signature_index.h"

namespace offtrace::triage {

// What the user has said about causes. Each lesson names witnesses by their ids.
struct Lessons {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  Pairs same;
  Pairs different;
  std::map<std::string, std::string> labels;
  std::set<std::string> ignored;
};

// A witness goes by its index, and a cause by that of its first witness.
class Causes {
 public:
  explicit Causes(Lessons lessons) : lessons_(std::move(lessons)) {}
  Causes(Causes&&) = default;

  const Lessons& lessons() const { return lessons_; }
  const std::deque<Witness>& witnesses() const { return witnesses_; }

  // `filed_with` is an earlier witness that it is known to belong with. Only a lesson parts them.
  std::size_t add(Witness witness, std::optional<std::size_t> filed_with = std::nullopt);
  void replace(std::size_t index, Witness witness);
  // Call this after add() or replace(), and before any question below.
  void regroup();

  std::size_t cause_of(std::size_t witness) const { return causes_[witness]; }
  const std::vector<std::size_t>& members(std::size_t cause) const {
    return groups_[cause].members;
  }
  const std::vector<Fingerprint>& fingerprints_of(std::size_t cause) const {
    return groups_[cause].fingerprints;
  }

  // The cause that a new witness would join, on the build with this id.
  std::optional<std::size_t> match(const Witness& witness, const std::string& build_id) const;

 private:
  using Pair = std::pair<std::size_t, std::size_t>;
  // The last two are of the members that are not absent.
  struct Group {
    std::vector<std::size_t> members;
    std::vector<Fingerprint> fingerprints;
    std::vector<const Signature*> signatures;
  };

  void update_index();
  void take_stock(Group& group) const;
  // More than 0 if they can be one cause.
  static double closeness(const Group& one, const Group& other);
  std::vector<Pair> pairs_named(const Lessons::Pairs& ids) const;
  std::vector<Pair> pairs_alike() const;

  Lessons lessons_;
  std::deque<Witness> witnesses_;  // which stay in their places, since groups point at them
  std::vector<Pair> filed_;
  SignatureIndex index_;          // of the witnesses
  std::vector<Pair> candidates_;  // of witnesses that may be alike
  std::vector<std::size_t> causes_;
  std::vector<Group> groups_;
};

}  // namespace offtrace::triage
