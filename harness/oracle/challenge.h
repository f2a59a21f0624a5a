// Looks for any explanation of a difference other than a bug.
//
// It runs the reference again, as it is and with one harmless thing changed at a time, and so
// learns the noise. A difference that is all in masked tokens is excused. One that reaches a steady
// token is upheld if it repeats, in turns with the reference and in a fresh process. The rest is
// doubted.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "harness/oracle/noise.h"
#include "harness/oracle/oracle.h"

namespace offtrace::harness {

// Where runs have side effects, a judgement makes at most this many to challenge its differences.
inline constexpr std::size_t kRealRunsToChallenge = 3;

class Challenger {
 public:
  enum class Standing : std::uint8_t { Excused, Doubted, Upheld };
  struct Ruling {
    Standing standing;
    std::optional<Doubt> doubt;
  };

  // All of these have to outlive it.
  Challenger(Oracle& oracle, const Subject& subject, const Outcome& reference)
      : oracle_(oracle), subject_(subject), reference_(reference), noise_(reference) {}

  // What it learns holds for the next suspect too. One that is upheld is replaced by what a fresh
  // process did, with no log, so that the user can see the same.
  Ruling challenge(Run& suspect);

  const Noise& noise() const { return noise_; }
  // Where a suspect that was not excused differs, also if that is only in masked tokens.
  std::vector<Difference> differences_in(const Outcome& suspect) const;

 private:
  Ruling challenge_as_it_is(Run& suspect);
  Ruling look_behind_masks(const Run& suspect);
  Ruling by_noise(const Outcome& outcome) const;
  std::optional<Doubt> rerun_reference(bool afresh = false);
  Ruling look_for_noise(Run& suspect);
  Ruling repeat_in_turns(const Run& suspect);
  Ruling wait_for_noise(const Run& suspect);
  std::optional<Doubt> check_headroom();
  Ruling repeat_afresh(Run& suspect);
  bool has_side_effects() const { return oracle_.target().info().has_side_effects; }

  Oracle& oracle_;
  const Subject& subject_;
  const Outcome& reference_;
  Noise noise_;
  // A variant that has a pinned subject, its own challenger, and the outcomes that this has
  // cleared.
  std::optional<Variant> pinning_;
  std::unique_ptr<Challenger> behind_masks_;
  std::vector<Outcome> cleared_;
  int reruns_ = 0;
  bool has_varied_ = false;  // in a mere rerun
  bool has_tried_variants_ = false;
  bool has_repeated_ = false;
};

}  // namespace offtrace::harness
