// The table of subcommands. Adding one takes a row here and a file that defines make_<name>().
#pragma once

#include <memory>

#include "cli/options/command.h"

namespace offtrace::cli {

// Name and summary, in the order of --help.
// clang-format off
#define OFFTRACE_COMMANDS(X)                                                                       \
  X(run, "Run a program in one mode")                                                              \
  X(diff, "Run programs in every mode and compare")                                                \
  X(blame, "Name the miscompiled code of an application, and ways round it")                       \
  X(reduce, "Shrink a program that diverges, or that a test script finds interesting")             \
  X(triage, "Reduce, bisect and group many hits into one finding for each cause")                  \
  X(recheck, "Say which findings are present, fixed or back on a build")                         \
  X(report, "Write the findings of a folder as one HTML page")                                     \
  X(fmt, "Print a program in conventional style")                                                  \
  X(gen, "Write generated programs")                                                               \
  X(fuzz, "Generate programs, compare the modes, and reduce what differs")                         \
  X(coverage, "Say what a campaign reached of PHP's compiler, and what is still dark")             \
  X(merge, "Join campaigns, such as the shards of one seed, and prune their corpus")               \
  X(replay, "Check a corpus against its expectations")                                             \
  X(faults, "List the faults that the built-in engine can be told to have")                        \
  X(doctor, "Check that a target compiles code, and that its failures would be noticed")
// clang-format on

#define ROW(name, summary) std::unique_ptr<Command> make_##name();
OFFTRACE_COMMANDS(ROW)
#undef ROW

}  // namespace offtrace::cli
