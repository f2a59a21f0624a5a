// Triage's tuned constants, each with its reason.
//
// `scripts/bench triage_truth triage_faults` shows what a change does. One that gives a program
// another signature needs a new kSignatureVersion.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/model/verdict.h"
#include "support/clock.h"

namespace offtrace::triage::tuning {

using support::Seconds;

// Budgets

// They count runs and not seconds, so that a busy machine comes to the same result.

// From this slowness on, as under a sanitizer, the first search for flips takes a minute.
// So a finding is filed without them.
inline constexpr int kSlowBuild = 8;

// Nearly every hit is reduced in a fifth of these. Each test of a hang waits for a time-out.
constexpr std::uint64_t most_tests_to_reduce(harness::Kind kind, int slowness) {
  return (kind == harness::Kind::Hang ? 1000 : 4000) / (slowness >= kSlowBuild ? 4 : 1);
}
// For a program that would not shrink.
inline constexpr std::size_t kMostVariations = 150;
inline constexpr std::size_t kMostVariationsOfHang = 15;
// The most suspect edges hold a program's best flips. Trying thousands more changes no group.
inline constexpr std::size_t kMostEdgesTried = 250;
inline constexpr std::size_t kMostEdgesTriedOfHang = 60;
// A bug that shows in one process in two passes for fixed once in 16 checks of one witness.
inline constexpr int kProcessesToTrustAFix = 3;

// A nightly job meets one new build a night, and a bisection a dozen.
inline constexpr std::size_t kBuildsCached = 30;
// Each is tens of megabytes, and a folder needs only two.
inline constexpr std::size_t kBinariesCached = 8;
inline constexpr Seconds kTimeBetweenNotes{5};

// A variant is a small change, so one that takes this many times as long will never end. The
// floors keep the noise of a short run from deciding that.
inline constexpr int kSlackForReference = 4;
inline constexpr Seconds kLeastVariantTime{0.01};
inline constexpr std::uint64_t kLeastVariantSteps = 20'000;
inline constexpr std::uint64_t kLeastVariantOutput = 64U << 10;
// One blocked edge in fifty makes the compiler loop, so this floor decides what a search costs.
inline constexpr Seconds kLeastTimeWithBlockedEdge{0.012};
inline constexpr int kSlackWithBlockedEdge = 2;
// These take a few milliseconds, and a run with breakpoints some thirty times as long.
inline constexpr Seconds kTimeForOrdinaryProgram{0.03};
inline constexpr Seconds kTimeToWatch{0.9};
// A hang waits all of it out.
inline constexpr Seconds kTimeToWatchHang{0.225};

// Output that shows memory

// With the run that confirmed it, this misses one leaked bit in 16, and a leaked byte next to
// never.
inline constexpr int kRerunsForExposure = 4;
// A rerun that a busy machine cut short would count as another output.
inline constexpr Seconds kPatienceForRerun{10};
// Linux maps nothing below this, so a number so close to an innocent one is no address.
inline constexpr long double kLargestPlainError = 65'536;
// An address that is read as a float is below 1e-308. This leaves room for arithmetic on it.
inline constexpr long double kSmallestPlainFloat = 1e-100L;
// The six bytes of an address in Base64, if the last is a sign and not a letter.
inline constexpr std::size_t kShortestEncodedAddress = 7;

// Branch flips

// A quarter as many put the right function among the suspects a tenth less often.
inline constexpr std::size_t kProgramsProfiled = 320;
// Edges that more programs take say next to nothing, and are most of the cost of watching.
inline constexpr double kCommonestEdge = 0.5;
// If this many right programs can do without an edge, it is taken that all can.
inline constexpr std::size_t kProgramsAsked = 3;
// A program that is wrong only now and then would seem right with any flip.
inline constexpr int kRunsToTrust = 4;
// The right variants of a program that are watched. More do no better.
inline constexpr std::size_t kNeighboursWatched = 8;
// Of its suspicion, for a flip that compiles less and for a near miss. To leave those out loses the
// mistakes whose own fix is to compile less, and those that have no flip.
inline constexpr double kShareIfDoubtful = 0.35;
inline constexpr std::size_t kMostNearMisses = 10;
// A function's second flip counts this much of its first, and so on. A plain sum would favour the
// longest function.
inline constexpr double kShareOfNextFlip = 0.3;
// The functions that visit each instruction are on the way to any mistake, and are the longest. By
// this power of its branches, one with a thousand counts a quarter less than one with twenty.
inline constexpr double kPowerOfLength = -0.07;

// Matching

// A second finding for one cause costs a reader minutes, and two causes in one finding hide a bug,
// so these four err on the high side.
//
// A flip can stand for a program if it has this share of the suspicion of the program's first.
inline constexpr double kShareOfBestFlip = 0.5;
// A flip that two programs share by chance is seldom more than one among many. To ask for this
// cosine of all their flips halves the findings that hold two causes, and splits no more.
inline constexpr double kSameFlips = 0.35;
// The cosine of the traits.
inline constexpr double kSameTraits = 0.62;
inline constexpr double kSameTraitsForWantOfFlips = 0.9;
// More add little to what is known of a cause, and each is run again on every new build.
inline constexpr std::ptrdiff_t kMostWitnesses = 20;

// Each flip of a fingerprint costs a repeat one run, and makes a chance match less likely.
inline constexpr std::size_t kLargestFingerprint = 4;
// Of ordinary programs. A commoner flip makes large programs right by chance, as by moving a value
// to another register.
inline constexpr double kRareFlip = 0.05;

// Traits

// Each counts for as much as it is rare among unrelated bugs. A decisive one is so narrow that a
// bug which has it and one which does not are two. A weight for each trait does no better.
inline constexpr double kDecisive = 5;
inline constexpr double kTelling = 3;
inline constexpr double kMiddling = 1;
inline constexpr double kBroad = 0.5;

}  // namespace offtrace::triage::tuning
