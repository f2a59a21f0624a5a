// Triage's tuned constants, each with its reason.
//
// `scripts/bench triage_hits triage_faults` shows what a change does. One that gives a program
// another signature needs a new kSignatureVersion.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/clock.h"

namespace offtrace::triage::tuning {

using support::Seconds;

// Budgets

// Nearly every hit is reduced in a tenth of this, and one that is not would hold up a job.
inline constexpr Seconds kLongestReduction{60};
// For a program that would not shrink, or that hangs. A count keeps the result repeatable.
inline constexpr std::size_t kMostVariations = 150;
inline constexpr Seconds kTimeForVariations{20};
// For a slow build. The rarest edges come first, and they tell the most.
inline constexpr Seconds kLongestSearchForCures{30};

// A variant is a small change, so one that takes this many times as long will never end. The
// floors keep the noise of a short run from deciding that.
inline constexpr int kSlackForReference = 4;
inline constexpr int kSlackForCompiling = 15;
inline constexpr Seconds kLeastVariantTime{0.02};
inline constexpr std::uint64_t kLeastVariantSteps = 20'000;
inline constexpr std::uint64_t kLeastVariantOutput = 64U << 10;
// One blocked edge in fifty makes the compiler loop, so this floor decides what a search costs.
inline constexpr Seconds kLeastTimeWithBlockedEdge{0.008};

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

// Cures

// Enough to tell a common edge from a rare one, in a few seconds.
inline constexpr std::uint64_t kProgramsSurveyed = 40;
// The interpreter and the function JIT have less code than the tracing JIT to get through, so they
// are shown only one program in this many.
inline constexpr std::size_t kSurveyStride = 2;
// An edge that more programs take would cure bugs of every sort.
inline constexpr double kCommonestCure = 0.8;
// If this many right programs can do without an edge, it is taken that all can.
inline constexpr int kWitnesses = 5;
// A program that is wrong only now and then would seem cured by any edge.
inline constexpr int kRunsToTrust = 4;
// What is left of a cure's weight after each repeat that it leaves wrong, which shows it to belong
// to the first program and not to the cause.
inline constexpr double kLeftByAMiss = 0.1;

// Matching

// The likeness above which two signatures have one cause. A second finding for one cause costs a
// reader minutes, and two causes in one finding hide a bug, so it errs on the high side.
inline constexpr double kSameCause = 0.6;
// A half-reduced program says less about its cause, so it has to be a closer match.
inline constexpr double kPlainRepeat = 0.8;
// If this much of the weight of a bug's cures works on another program, it has the same cause.
inline constexpr double kWeightToRecognise = 0.7;
// If this much does, it may have, and is worth a search for its own cures.
inline constexpr double kWeightToSuspect = 0.1;
// Shared cures can reach kSameCause alone. Traits cannot, and only settle a close call.
inline constexpr double kWorthOfCures = 1.1;
inline constexpr double kWorthOfTraits = 0.44;
// So few cures may all be missed by chance, and then the traits decide.
inline constexpr std::size_t kFewCures = 4;

// Traits. Each counts for as much as it is rare among unrelated bugs.

// A rewrite so narrow that a bug which it cures and one which it does not are two. The others cure
// more and more kinds of bug.
inline constexpr double kDecisive = 5;
inline constexpr double kTelling = 3;
inline constexpr double kMiddling = 1;
inline constexpr double kBroad = 0.5;

// Any program that computes something and shows it is likely to have the common constructs. A
// builtin is often there only to show a value, and products and shifts only to make one.
inline constexpr double kCommonConstruct = 0.3;
inline constexpr double kBuiltinCall = 1;
inline constexpr double kProductOrShift = 1.5;
inline constexpr double kRareConstruct = 2.5;

// Every signature has this trait: two programs that show nothing in particular are alike in that.
inline constexpr double kAnyBug = 1.5;

// Traits on a target that reports its features, which together weigh 1.

// Below this share of the most suspect feature's suspicion, a feature is noise. The power keeps
// the most suspect from drowning the rest.
inline constexpr double kLeastSuspicion = 0.04;
inline constexpr double kPowerOfSuspicion = 0.8;
// A program's looks and the passes that it needs only lead to the mistake, and say little of it.
inline constexpr double kShareOfRewrite = 0.05;
inline constexpr double kShareOfConstruct = 0.2;
inline constexpr double kNeededPass = 0.1;
// The first bad rewrite is usually the mistake itself: its rule, and that rule on that operation.
inline constexpr double kBadRule = 0.65;
inline constexpr double kBadRewrite = 0.6;
// Any change at all moves values to other registers, so if they matter, the above count this many
// times less.
inline constexpr double kDiscountForRegisters = 3;
inline constexpr double kCertainRegisters = 0.6;
inline constexpr double kNumberOfRegisters = 0.45;
// How the first wrong exit is wrong. Few bugs lose an exception or spoil an outer frame.
inline constexpr double kMissedException = 0.8;
inline constexpr double kWrongOuterFrame = 0.6;
inline constexpr double kOtherWrongExit = 0.35;
// Features are so many that two programs share fewer of them than of other traits. With all traits
// scaled to this length, kAnyBug makes up for that.
inline constexpr double kLengthWithFeatures = 2.1;

}  // namespace offtrace::triage::tuning
