// Child processes with limits.
//
// A child leads a process group of its own, and the whole group is ended with SIGKILL when its
// time is up, when its owner is destroyed, and when this process dies, even by `kill -9`.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/clock.h"
#include "support/descriptor.h"

namespace offtrace::support {

struct Command {
  std::vector<std::string> arguments;              // the first is the program, looked up in PATH
  std::filesystem::path folder;                    // to run in; empty for the current one
  std::map<std::string, std::string> environment;  // added to ours
  std::vector<std::string> unset;                  // of ours
  std::uint64_t max_address_space = 0;             // in bytes; 0 is no limit
  std::uint64_t max_file_size = 0;
  std::filesystem::path input = "/dev/null";
  bool merges_errors = false;  // into standard output, as 2>&1 does
  int passed = -1;             // a descriptor of ours, which the child finds at Child::kPassed
  std::map<int, std::filesystem::path> appends;  // descriptors that it finds open on these files

  friend bool operator==(const Command&, const Command&) = default;
};

struct ProcessLimits {
  // Time that the child spends waiting for a core does not count, so a busy machine does not turn
  // a slow run into a time-out.
  Seconds timeout{60};
  std::uint64_t max_output = 16U << 20;
  // When set, receives standard output as it comes, and ProcessResult::output stays empty.
  std::function<void(std::string_view)> on_output;
  int test_signal = 0;  // to send once the child is under way, in a self-test
  // Asked when the child has ended: whether to wait for the processes that it leaves, too.
  std::function<bool()> awaits_orphans;
};

inline constexpr std::string_view kErrorsLeftOut = "\n[offtrace left out a part here]\n";

struct ProcessResult {
  enum class End : std::uint8_t { Exited, Signalled, TimedOut, OutputLimit };

  End end = End::Exited;
  int exit_code = 0;
  int signal = 0;
  std::string output;
  std::string errors;  // standard error; of a flood, only the start and the end
  Seconds elapsed{};
  Seconds processor_time{};  // of the child and all that it started, once it has ended by itself
  std::string orphan;        // after a time-out: the name of a process that had outlived the child

  bool succeeded() const { return end == End::Exited && exit_code == 0; }
  void set_wait_status(int status);
};

// Throws Error if it cannot start, and Interrupted.
ProcessResult run_process(const Command& command, const ProcessLimits& limits = {});

// Those past standard error that this process was started with, and can write to. A child gets them
// too, unless its command puts something else there.
const std::vector<int>& inherited_outputs();

// Each child takes four descriptors, and the usual 1024 are too few for many jobs' servers.
void raise_descriptor_limit();

// The program that a shell would run for this name, or an empty path.
std::filesystem::path find_in_path(const std::string& name);
// What to type for this very program: its name if PATH leads to it, or else its path.
std::string own_command();
// Another process of this program. A build for another processor, which the kernel cannot start,
// names its emulator in OFFTRACE_EMULATOR.
Command start_self(std::vector<std::string> arguments);
// As `uname -m` has it.
std::string this_processor();

// "SIGSEGV", for example.
std::string signal_name(int signal);

// A child that serves many requests. It finds a socket to its parent at descriptor kChannel.
class Child {
 public:
  // Far from those that a shell's redirections use.
  static constexpr int kChannel = 250;
  static constexpr int kPassed = 251;

  Child(const Command& command, bool with_channel);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end_group(); }

  pid_t id() const { return id_; }
  const Descriptor& channel() const { return channel_; }

  // Collects output into `result` until the channel has something to read, and returns true.
  // Returns false once the child has ended or was ended at a limit, with `result` saying how.
  // `worker` is the process that does the work: the child, or one that it forked.
  bool await(ProcessResult& result, const ProcessLimits& limits, pid_t worker);
  // Ends the group, and says in `result` how the child ended.
  void finish(ProcessResult& result);

 private:
  bool has_ended() const;
  bool has_orphans();
  pid_t reap(pid_t which, int& status, int options);
  int end_group();

  pid_t id_ = 0;
  std::optional<int> status_;  // once the child itself has been reaped
  Seconds processor_time_{};
  Descriptor output_;
  Descriptor errors_;
  Descriptor channel_;
  Descriptor lifeline_;
};

}  // namespace offtrace::support
