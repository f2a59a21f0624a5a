// The reducer's tuned constants, each with its reason.
#pragma once

#include <cstdint>

#include "support/clock.h"

namespace offtrace::reducers::tuning {

using support::Seconds;

// A candidate may take this many times what the best so far took, so that an endless one is cheap.
inline constexpr int kSlack = 4;
// The floors leave room to raise a trip count, and keep the timing noise of a short run from
// deciding anything.
inline constexpr Seconds kLeastTime{0.05};
// Where a run keeps its own processor time, there is far less noise.
inline constexpr Seconds kLeastTimeInHaste{0.012};
inline constexpr std::uint64_t kLeastSteps = 200'000;
inline constexpr std::uint64_t kLeastOutput = 256U << 10;
// Compiling a long program is noisy too, and a chance time-out there costs the most.
inline constexpr Seconds kTimePerByte{5e-6};

// What an experiment on a reproducer gets beside the reference. Some make the compiler loop, so it
// is far less than the oracle gives a suspected hang.
inline constexpr Seconds kTimeToCompile{0.1};
inline constexpr int kSlackForCompiling = 15;

// A confirmation starts processes, so it counts for this many against a limit on tests.
inline constexpr std::uint64_t kTestsForConfirming = 30;
// A wild pointer crashes in a new place with every edit, and each symptom costs a confirmation.
inline constexpr std::size_t kMostOtherSymptoms = 4;

// A user's test script starts processes of its own, whose times vary more than a forked run's.
inline constexpr int kScriptSlack = 10;
inline constexpr Seconds kLeastScriptTime{1};

// What a reduction gets beyond its time limit to drop settings and to rename: a dozen quick tests.
inline constexpr Seconds kTimeToTidy{1};

// While the program is large, a list of requests is cut into no more runs than this. It may take
// them all to make the code hot.
inline constexpr std::size_t kMostRunsOfRequestsAtFirst = 8;

// Applications

// A variant may be instrumented in every block, or print all that one function returns.
inline constexpr int kSlackForApplication = 20;
inline constexpr Seconds kLeastTimeForApplication{5};
inline constexpr std::uint64_t kLeastOutputOfApplication = 16U << 20;

// An application of fewer bytes is reduced as a whole, which stays closer to it than a replay.
inline constexpr std::size_t kLargestWholeApplication = 20'000;

// In tokens. Above this a test costs far more than a run, and small edits are not worth theirs.
inline constexpr std::size_t kLargeProgram = 3000;
// A statement is tried if it leads to one part in so many of the program.
inline constexpr std::size_t kLightestCut = 2000;
// To observe and prune again costs as much as some eight tests.
inline constexpr std::size_t kCutsBeforePruning = 24;
// One declaration that is missed costs a dozen tests.
inline constexpr std::size_t kMostFailuresInPruning = 4;

// Each costs some five runs to try as the start of a replay.
inline constexpr std::size_t kMostFunctionsReplayed = 10;

// A replay of more calls than this is likely to need them only to get hot.
inline constexpr std::size_t kFewCalls = 3;

// More than any of the JIT's default thresholds.
inline constexpr std::uint64_t kCallsToGetHot = 200;

// In tokens, or in bytes of one string. Less is not worth giving up the default thresholds for.
inline constexpr std::size_t kShortProgram = 100;

// Each costs `blame` four runs.
inline constexpr std::size_t kMostClosuresTried = 20;

}  // namespace offtrace::reducers::tuning
