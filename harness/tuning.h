// The harness's tuned constants, each with its reason.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "support/clock.h"

namespace offtrace::harness::tuning {

using support::Seconds;

// Confirming a difference

// A coin flip survives n turns of the reference and the suspect with probability 4^-n. A slow
// program gets fewer.
inline constexpr int kMostTurns = 8;
inline constexpr Seconds kTimeForTurns{1};
// One rerun leaves a digit in ten as it was, which a variant would then be blamed for.
inline constexpr int kRerunsOfNoisy = 3;
// A bug that depends on addresses may not show in every process.
inline constexpr int kFreshAttempts = 3;
// Such a bug must not pass for one that a baseline lacks.
inline constexpr int kProcessesOfBaseline = 8;
// For a program with chance that cannot be pinned: a fair coin then passes for a constant about
// once in a billion programs.
inline constexpr int kRunsForChance = 30;
inline constexpr Seconds kTimeForChance{10};

// What a run may take beside the reference, before it is a hang

// Compiling takes time, and so does the start of a process.
inline constexpr int kTimeFactor = 10;
inline constexpr Seconds kTimeToCompile{1};
// Several times what a generated program takes, at any thresholds and with the log on.
inline constexpr Seconds kHastyTimeToCompile{0.025};
inline constexpr Seconds kTimeToCompileByte{20e-6};
inline constexpr Seconds kTimeToStart{2};
// The function JIT compiles all that is loaded, however little of it runs.
inline constexpr Seconds kTimeToCompileApplication{20};
// Compiled code may count its steps more coarsely.
inline constexpr std::uint64_t kStepFactor = 4;
inline constexpr std::uint64_t kSpareSteps = 100'000;

// What any run may take besides, on a slow build

// In processor time, beside an optimized build. They are fixed, so that a busy machine changes no
// decision.
inline constexpr int kSlownessOfDebugBuild = 3;
inline constexpr int kSlownessOfSanitizer = 8;
// Each limit is a multiple of the reference's time and a floor of about this, which has to grow
// too.
inline constexpr Seconds kTimeOfShortRun{0.012};
inline constexpr Seconds kTimeToWatch{0.3};

// What any run may take besides, under emulation

// qemu translates each piece of php when a process first comes to it.
inline constexpr Seconds kTimeToTranslate{0.5};
// It translates a whole page again for each breakpoint that is taken out.
inline constexpr Seconds kTimeToEmulateBreakpoints{30};

// What each reading adds to a pinned clock. It is short enough that a program seldom thinks itself
// slow, and long enough that one which waits for the clock in a loop gets there.
inline constexpr std::chrono::nanoseconds kClockTick{10'000};
// A web server reads the clock a few times itself, so the next request starts well after that.
inline constexpr std::chrono::nanoseconds kTimeBetweenRequests{1'000'000};

// Servers

inline constexpr std::chrono::seconds kTimeToConnect{10};
// Databases hang up as soon as their client has.
inline constexpr Seconds kTimeToHangUp{2};
inline constexpr Seconds kTimeToTakeAll{60};
// How often a client that has departed from the recording is asked whether it waits.
inline constexpr std::chrono::microseconds kPauseForClient{100};
inline constexpr std::chrono::milliseconds kLongestPause{100};
// It is held in memory.
inline constexpr std::uint64_t kLargestRecording = 2048ULL << 20;

// Timing the modes

// Each mode is run twice, which shows how much a time varies, and a quick one up to this often.
inline constexpr std::size_t kMostTimedRuns = 5;
inline constexpr Seconds kTimeForTiming{0.25};

// Soaking

// An episode has so many visitors, as far as its run stays this short. Short ones try more
// settings, and long ones get code hot at the user's own thresholds.
inline constexpr int kFewestVisits = 3;
inline constexpr int kMostVisits = 150;
inline constexpr Seconds kLongestEpisode{10};
// They share one run of the reference.
inline constexpr int kRunsOfEpisode = 4;
inline constexpr Seconds kLeastTimeToShrink{60};

// Stripped binaries

// In functions. Any from 8 to 64 finds the same 99.7% of 8.5.9's compiler, and 1,000 takes in all
// of opcache.
inline constexpr std::size_t kLongestGapInCompiler = 32;

// Processes

// To prepare for rewinding costs as much as some ten runs, which `diff` would not win back.
inline constexpr std::uint64_t kRunsBeforeRewinding = 10;
// Enough fork servers for the matrix and for the settings that reductions meet again and again.
inline constexpr std::size_t kMostServers = 40;
// Bounds what leaks from the built-in engine's runs that were cut short can add up to.
inline constexpr std::uint64_t kRunsPerWorker = 20'000;

}  // namespace offtrace::harness::tuning
