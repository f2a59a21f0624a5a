// A campaign's tuned constants, each with its reason. The generator's are its weights.h.
//
// `scripts/bench gate focus first_hunt` shows what a change does.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/clock.h"

namespace offtrace::fuzz::tuning {

using support::Seconds;

// The corpus

// For a target that has no blocks to go by.
inline constexpr std::size_t kLargestCorpus = 5000;
// It is all run again on each new build.
inline constexpr Seconds kSlowestInCorpus{0.25};

// Choosing the next program. Chances are in percent.

// This many functions take three times as long as a generated program, so they get a sixth of the
// time. More would come to the tracing JIT's limits, and cost more to halve.
inline constexpr std::uint64_t kFunctionsInBatch = 32;
inline constexpr std::uint64_t kTurnsPerBatch = 16;
inline constexpr int kChanceOfProbing = 10;
// Of a program that has yet to get its first try, such as a user's seed, and then of any of theirs.
inline constexpr int kChanceOfOwedProgram = 80;
inline constexpr int kChanceOfUsersProgram = 40;
// By itself a test does only what its author has checked.
inline constexpr int kChanceToFuseSeed = 60;
inline constexpr int kChanceToMutateSeed = 50;
// Under --focus. The other programs look for new ways to the aim.
inline constexpr int kChanceOfSibling = 75;
// Shared among the aim's blocks, this is less than a second in all.
inline constexpr std::size_t kSignalsForAim = 100'000;

// A server's life

// Of programs, and then of those that are scattered. Preloading takes a server of its own, which
// costs the time of twenty programs.
inline constexpr int kChanceToScatter = 8;
inline constexpr int kChanceOfSecondRequest = 40;
inline constexpr int kChanceOfInterrupts = 15;
inline constexpr int kChanceOfPreloading = 3;

// Settings and feedback

// On real PHP a change costs the time of some twenty programs, which this makes 5%.
inline constexpr std::uint64_t kTrialsPerVariation = 400;
// Twice what a release of PHP gives in a whole spell.
inline constexpr int kMostHitsInSpell = 6;
// The trace log slows a run by a tenth, and only counts opcodes and features.
inline constexpr int kChanceOfFeedback = 10;

// A mutant may never end. One that takes this long would not be kept anyway.
inline constexpr Seconds kTimeForMutant{0.05};

// Hits

// Of the jobs' time. On PHP 8.5.9 one lookalike in five gives a new finding, and two other hits in
// five that are not recognised.
inline constexpr double kShareForLookalikes = 0.1;

// Slow builds

// Flips tell where to look, join findings and spare repeats their reduction, but find nothing. They
// get this share of the jobs' time, and a search starts only if this much of that is left.
inline constexpr double kShareForPutOffFlips = 0.25;
inline constexpr Seconds kTimeToSeekFlips{60};

// Ending

// Past --time, hits that are under way get this long. The rest wait for the next run.
inline constexpr Seconds kTimeToFinishHits{2};

// Saving

// Often enough for the eye. The totals are small, and the features are not.
inline constexpr Seconds kStatusInterval{0.25};
inline constexpr int kStatusesPerSave = 8;
inline constexpr int kStatusesPerFullSave = 120;

}  // namespace offtrace::fuzz::tuning
