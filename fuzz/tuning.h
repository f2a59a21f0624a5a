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
// A program costs about as much as it is long, and this many bytes more for its runs to start.
inline constexpr double kBytesOfStart = 1000;
// To weigh every form anew takes as long as to write a program.
inline constexpr std::uint64_t kProgramsBetweenWeighings = 50;
// A rare opcode counts for this many rare features, since there are some sixty for each.
inline constexpr double kWeightOfOpcode = 60;
// The chance in percent of a program that is owed its try, such as a user's seed.
inline constexpr int kChanceOfOwedProgram = 80;
// The programs that lately reached a new block stand at the edge of what is dark.
inline constexpr int kChanceOfFavourite = 75;
inline constexpr std::size_t kMostFavourites = 300;
// Of each favourite. These two reach new blocks about twice as often as other programs do, and a
// third does not.
inline constexpr std::size_t kSiblings = 2;
// At first every program is a favourite, and one family must not take all the turns.
inline constexpr int kChanceOfSibling = 50;
// As factors: enough that most of the model's forms come up again, in other places.
inline constexpr int kAdvantageOfModelsForm = 100;
inline constexpr int kRarityOfOtherFeature = 4;
// Code that the generator did not write has the most to add.
inline constexpr int kChanceOfUsersDonor = 60;
// A seed made hot is new code already, so it is mostly left as it is.
inline constexpr int kChanceToMutateSeed = 30;
// Parsing a donor takes as long as all the rest of a mutation.
inline constexpr int kChanceOfDonor = 40;

// Files and requests

// In percent of programs, and then of those that are scattered.
inline constexpr int kChanceToScatter = 5;
inline constexpr int kChanceOfSecondRequest = 8;
inline constexpr int kChanceOfPreloading = 3;

// Blocks

// A block keeps its breakpoint until this many programs have reached it, so that a rare one can be
// told from a common one. Each hit costs a signal.
inline constexpr std::uint32_t kProgramsWhileRare = 4;
inline constexpr std::uint32_t kProgramsWhileRareInAim = 200;
// A new block counts for this many new features, of which there are far more.
inline constexpr double kWeightOfBlock = 10;
// That of one of the first four programs to reach a block.
inline constexpr double kRarityOfFavourite = 0.25;

// Settings

// On real PHP a change costs the time of some ten programs, which this makes 4%.
inline constexpr std::uint64_t kTrialsPerVariation = 250;
// The other spells try new settings, since a bug need not lie in a new block.
inline constexpr int kChanceOfPayingVariation = 50;
inline constexpr std::size_t kVariationsRemembered = 64;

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
