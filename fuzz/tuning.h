// A campaign's tuned constants, each with its reason. The generator's are its weights.h.
//
// `scripts/bench guidance php_hunt` shows what a change does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "support/clock.h"

namespace offtrace::fuzz::tuning {

using support::Seconds;

// The corpus

// Bounds a campaign's memory. Past it, the oldest program makes way.
inline constexpr std::size_t kLargestCorpus = 5000;
// Mutants of a program that is large or slow would be so too, and more with each generation.
inline constexpr std::size_t kLargestParent = 10'000;  // bytes
inline constexpr std::uint64_t kMostStepsOfParent = 20'000;
inline constexpr Seconds kSlowestParent{0.25};

// Choosing the next program

// Of the generator, the corpus and the user's seeds, none that has something to offer is starved.
inline constexpr std::array<double, 3> kLeastSourceShares = {0.25, 0.05, 0.25};
// Yields differ by little, so effort follows this power of them. At 1, campaigns on the built-in
// engine reach 1.5% fewer features.
inline constexpr double kPowerOfYield = 3;
// A feature's odds stay within these factors, which keeps it alive, and programs small.
inline constexpr double kLeastAdvantage = 0.5;
inline constexpr double kMostAdvantage = 8;
// A yield remembers about this many tries, since what pays changes as coverage grows.
inline constexpr double kTriesRemembered = 2000;
// It starts as if this many had been average, so that the first few decide nothing.
inline constexpr double kTriesAssumed = 10;
// Novelty falls off a thousandfold in a campaign, so a program's is measured against this many
// before it.
inline constexpr double kProgramsCompared = 30;
// A rare opcode counts for this many rare features, since there are some sixty for each.
inline constexpr double kWeightOfOpcode = 60;
// The chance in percent of a user's seed, until each has been tried once.
inline constexpr int kChanceOfUntriedSeed = 80;
// A seed made hot is new code already, so it is mostly left as it is.
inline constexpr int kChanceToMutateSeed = 30;
// Parsing a donor takes as long as all the rest of a mutation.
inline constexpr int kChanceOfDonor = 40;

// Choosing the next hit to reduce

// A common bug is hit far faster than hits can be reduced, so more than these are not worth
// ranking. The rest wait on disk.
inline constexpr std::size_t kMostWaitingHits = 200;
// Reduction's share of the time: the most while it gives new findings, and the least while it gives
// only repeats. The last reduction counts for this much in telling which it is.
inline constexpr double kMostShareForReducing = 0.7;
inline constexpr double kLeastShareForReducing = 0.15;
inline constexpr double kWeightOfLastReduction = 0.15;
// What a group's first reduction is expected to take. Each test of a hang waits for a time-out.
inline constexpr Seconds kGuessForReduction{1};
inline constexpr Seconds kGuessForHang{30};

// The mask

// It also cures some unknown bugs by chance, so one in this many of the hits that it explains is
// kept, with this chance of being new.
inline constexpr std::uint64_t kExplainedHitsPerSample = 20;
inline constexpr double kChanceThoughExplained = 0.01;
// An edge that no surveyed program takes can get into it although right programs need it, so one
// right program in this many is run under it. A prime, so that the matrix's rows take turns.
inline constexpr std::uint64_t kTrialsPerMaskTest = 17;

// Blame

// One program in this many has its patterns counted. That costs little beside a run of a process,
// and more beside a cheap one.
inline constexpr std::uint64_t kTrialsPerSample = 3;
inline constexpr std::uint64_t kCheapTrialsPerSample = 24;
// The counts are halved at this many, as the generator is steered elsewhere.
inline constexpr std::uint32_t kProgramsInCensus = 4000;
// A pattern that more programs have would explain any hit.
inline constexpr double kCommonestSuspect = 0.6;
// Added to a pattern's share of the programs, so that a rare one is not convicted on one hit.
inline constexpr double kBenefitOfDoubt = 0.02;
// Bounds the work after each reduction.
inline constexpr int kRoundsOfBlame = 12;

// Saving

// Often enough for the eye. The totals are small, and the features are not.
inline constexpr Seconds kStatusInterval{0.25};
inline constexpr int kStatusesPerSave = 8;
inline constexpr int kStatusesPerFullSave = 120;

}  // namespace offtrace::fuzz::tuning
