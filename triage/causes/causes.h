// The one matcher: sorts witnesses into causes, by their signatures and the user's lessons.
//
// It runs no program, so `merge` and `report` get the same answers from it as a campaign does.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "triage/causes/lessons.h"
#include "triage/causes/witness.h"

namespace offtrace::triage {

// A witness goes by its index, and a cause by that of its first witness.
class Causes {
 public:
  explicit Causes(Lessons lessons) : lessons_(std::move(lessons)) {}

  const Lessons& lessons() const { return lessons_; }
  const std::vector<Witness>& witnesses() const { return witnesses_; }

  // `filed_with` is an earlier witness that it is known to belong with. Only a lesson parts them.
  std::size_t add(Witness witness, std::optional<std::size_t> filed_with = std::nullopt);
  void replace(std::size_t index, Witness witness) { witnesses_[index] = std::move(witness); }
  // Has to follow either of those two.
  void regroup();

  std::size_t cause_of(std::size_t witness) const { return causes_[witness]; }
  const std::vector<std::size_t>& members(std::size_t cause) const { return members_[cause]; }

  // The cause that a witness with this signature would join.
  std::optional<std::size_t> match(const Signature& signature) const;
  // Less those that would cure another cause too.
  std::vector<Fix> fixes_of(std::size_t cause, const std::string& code_id) const;

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  std::vector<Pair> pairs_named(const Lessons::Pairs& ids) const;
  std::vector<Pair> pairs_alike() const;
  // Of those of its witnesses that have cures in this code.
  std::vector<const Cures*> cures_of(std::size_t cause, const std::string& code_id) const;
  // The other causes that it cures in all their witnesses.
  std::vector<std::size_t> also_cured_by(const Fix& fix, std::size_t cause,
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
