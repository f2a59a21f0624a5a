// The one matcher: sorts witnesses into causes, by their signatures and the user's lessons.
//
// This is agglomerative clustering with average linkage. Each witness starts as a cause of its own,
// and two causes are joined, in this order:
//
//   1. if a lesson says so, or their witnesses were filed together before;
//   2. if two of their witnesses are alike, the closest pairs first, and all of them are alike on
//      average. The average keeps a program with two bugs from joining both their causes;
//   3. if the proven fingerprint of one matches every witness of the other.
//
// No join may go against a lesson. The result does not depend on the order of the witnesses, and no
// program is run, so `merge` and `report` get the same answers as a campaign does.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "triage/grouping/record.h"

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

  const Lessons& lessons() const { return lessons_; }
  const std::vector<Witness>& witnesses() const { return witnesses_; }

  // `filed_with` is an earlier witness that it is known to belong with. Only a lesson parts them.
  std::size_t add(Witness witness, std::optional<std::size_t> filed_with = std::nullopt);
  void replace(std::size_t index, Witness witness) { witnesses_[index] = std::move(witness); }
  // Call this after add() or replace(), and before any question below.
  void regroup();

  std::size_t cause_of(std::size_t witness) const { return causes_[witness]; }
  const std::vector<std::size_t>& members(std::size_t cause) const { return members_[cause]; }

  // The cause that a witness with this signature would join.
  std::optional<std::size_t> match(const Signature& signature) const;
  // Less those that would match another cause too.
  std::vector<Fingerprint> fingerprints_of(std::size_t cause, const std::string& code_id) const;

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  std::vector<Pair> pairs_named(const Lessons::Pairs& ids) const;
  std::vector<Pair> pairs_alike() const;
  // Of those of its witnesses that have flips in this code.
  std::vector<const Flips*> flips_of(std::size_t cause, const std::string& code_id) const;
  // The other causes whose witnesses it all matches.
  std::vector<std::size_t> also_matched_by(const Fingerprint& fingerprint, std::size_t cause,
                                           const std::string& code_id) const;
  // By the mean over those of its witnesses that are there to compare: 1 or more is enough.
  double kinship(const Signature& signature, std::size_t cause) const;
  bool are_kin(std::size_t one, std::size_t other) const;

  Lessons lessons_;
  std::vector<Witness> witnesses_;
  std::vector<Pair> filed_;
  std::vector<std::size_t> causes_;
  std::vector<std::vector<std::size_t>> members_;
};

}  // namespace offtrace::triage
