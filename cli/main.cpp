// The offtrace command: runs a subcommand, and turns its errors into exit statuses.
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <exception>

#include "cli/parser.h"
#include "cli/terminal/console.h"
#include "harness/builtin/worker.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/process.h"

namespace offtrace::cli {
namespace {

int run_command_line(int argc, char** argv) {
  support::survive_file_size_limit();
  try {
    if (argc > 1 && argv[1] == kCompleteCommand) {
      for (const std::string& word : completions({argv + 2, argv + argc})) print(word + "\n");
      return kExitNothingFound;
    }
    const std::unique_ptr<Command> command = parse_command_line(argc, argv);
    support::catch_interrupts();
    support::raise_descriptor_limit();
    const int status = command ? command->run() : kExitNothingFound;
    if (std::fflush(stdout) != 0) support::throw_errno("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    // Whatever was under way when the signal came may fail in its own words.
    if (!support::interrupted()) complain(error.what());
    const bool bisecting = std::find(argv, argv + argc, kGitBisectFlag) != argv + argc;
    return bisecting && !support::interrupted() ? kExitAbortBisect : kExitBadUsage;
  }
}

}  // namespace
}  // namespace offtrace::cli

int main(int argc, char** argv) {
  offtrace::harness::builtin::serve_if_worker(argc, argv);
  const int status = offtrace::cli::run_command_line(argc, argv);
  // A command that did not handle the interruption dies of it, which stops a shell's loop too.
  const int signal = offtrace::support::interrupting_signal();
  if (signal != 0 && status == offtrace::cli::kExitBadUsage) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  return status;
}
