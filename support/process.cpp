#include "support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/process_watch.h"
#include "support/text.h"

namespace offtrace::support {
namespace {

// See cmake/Emulation.cmake.
constexpr const char* kEmulatorVariable = "OFFTRACE_EMULATOR";
constexpr std::size_t kErrorsKept = 4U << 20;  // at each end
constexpr Seconds kLongestPoll{0.05};
constexpr Seconds kBatchingTime{0.02};
// A pipe holds 64 KiB, so a writer of less than this at a time is not kept waiting by a nap.
constexpr std::size_t kTrickle = 16U << 10;
constexpr Seconds kNap{0.0005};

struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

// Moves a descriptor above those that the child's are copied onto.
Descriptor out_of_the_way(int number) {
  const Descriptor low(number);
  Descriptor high(fcntl(number, F_DUPFD_CLOEXEC, Child::kPassed + 1));
  if (!high.is_open()) throw_errno("cannot open a pipe");
  return high;
}

Ends pipe_from_child() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot open a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), out_of_the_way(ends[1])};
}

Ends pipe_to_child() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot open a pipe");
  return {Descriptor(ends[1]), out_of_the_way(ends[0])};
}

Ends socket_to_child() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot open a socket pair");
  }
  return {Descriptor(ends[0]), out_of_the_way(ends[1])};
}

// Has the kernel kill a process group when the pipe's writing end closes, which it does when we
// die. Unlike PR_SET_PDEATHSIG, this reaches grandchildren and outlasts the spawning thread.
void kill_group_on_close(const Descriptor& reading_end, pid_t group) {
  fcntl(reading_end.number(), F_SETOWN, -group);
  fcntl(reading_end.number(), F_SETSIG, SIGKILL);
  fcntl(reading_end.number(), F_SETFL, O_ASYNC);
}

void apply_limits(const Command& command, pid_t child) {
  const auto limit = [child](auto resource, rlim_t most) {
    const rlimit value{most, most};
    prlimit(child, resource, &value, nullptr);
  };
  limit(RLIMIT_CORE, 0);
  if (command.max_address_space != 0) limit(RLIMIT_AS, command.max_address_space);
  if (command.max_file_size != 0) limit(RLIMIT_FSIZE, command.max_file_size);
}

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name) && std::ranges::count(command.unset, name) == 0)
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::transform(strings.begin(), strings.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

// `copies` pairs a descriptor of ours with the number that it has in the child.
pid_t spawn(const Command& command, const std::vector<std::pair<int, int>>& copies) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, command.input.c_str(), O_RDONLY, 0);
  for (const auto& [number, path] : command.appends)
    posix_spawn_file_actions_addopen(&actions, number, path.c_str(), O_WRONLY | O_CREAT | O_APPEND,
                                     0600);
  for (const auto& [from, to] : copies) posix_spawn_file_actions_adddup2(&actions, from, to);
  if (!command.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> arguments = command.arguments;
  if (arguments.at(0).find('/') != std::string::npos) {
    arguments[0] = std::filesystem::absolute(arguments[0]);  // the child starts in another folder
  }
  std::vector<std::string> environment = environment_for(command);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0].c_str(), &actions, &attributes,
                                   pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    errno = failure;
    throw_errno("cannot run " + command.arguments[0]);
  }
  return child;
}

// Appends what a pipe holds, up to a bound so that a flood cannot keep the caller from its limits.
// Returns how many bytes that was.
std::size_t drain(Descriptor& pipe, std::string& bytes) {
  const std::size_t before = bytes.size();
  std::array<char, 1 << 16> block;
  for (int round = 0; round < 16 && pipe.is_open(); ++round) {
    const ssize_t count = read(pipe.number(), block.data(), block.size());
    if (count == 0) pipe.close();
    if (count <= 0) break;
    bytes.append(block.data(), count);
  }
  return bytes.size() - before;
}

// Before main(), so before we open any ourselves.
const std::vector<int> kInheritedOutputs = [] {
  std::vector<int> numbers;
  for (int number = STDERR_FILENO + 1; number < Child::kChannel; ++number) {
    const int flags = fcntl(number, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY && fcntl(number, F_GETFD) == 0)
      numbers.push_back(number);
  }
  return numbers;
}();

}  // namespace

const std::vector<int>& inherited_outputs() {
  return kInheritedOutputs;
}

void ProcessResult::set_wait_status(int status) {
  end = WIFSIGNALED(status) ? End::Signalled : End::Exited;
  signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  exit_code = WIFSIGNALED(status) ? 128 + signal : WEXITSTATUS(status);
}

std::filesystem::path find_in_path(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "", ':')) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    std::error_code missing;
    if (is_regular_file(path, missing) && access(path.c_str(), X_OK) == 0) return absolute(path);
  }
  return {};
}

std::string own_command() {
  if (const char* emulator = std::getenv(kEmulatorVariable))
    return std::filesystem::path(emulator).replace_filename("run");
  std::error_code missing;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", missing);
  return equivalent(find_in_path(self.filename()), self, missing) ? self.filename() : self;
}

Command start_self(std::vector<std::string> arguments) {
  const char* emulator = std::getenv(kEmulatorVariable);
  if (emulator == nullptr) {
    arguments.insert(arguments.begin(), "/proc/self/exe");
  } else {
    arguments.insert(arguments.begin(),
                     {emulator, std::filesystem::read_symlink("/proc/self/exe")});
  }
  return {.arguments = std::move(arguments)};
}

std::string this_processor() {
  utsname system{};
  uname(&system);
  return system.machine;
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

Child::Child(const Command& command, bool with_channel) {
  Ends output = pipe_from_child();
  Ends errors = pipe_from_child();
  Ends lifeline = pipe_to_child();
  Ends channel = with_channel ? socket_to_child() : Ends{};
  std::vector<std::pair<int, int>> copies = {
      {output.theirs.number(), STDOUT_FILENO},
      {(command.merges_errors ? output : errors).theirs.number(), STDERR_FILENO},
      {lifeline.theirs.number(), lifeline.theirs.number()}};
  if (with_channel) copies.emplace_back(channel.theirs.number(), kChannel);
  const Descriptor passed =
      command.passed < 0 ? Descriptor() : out_of_the_way(fcntl(command.passed, F_DUPFD_CLOEXEC, 0));
  if (passed.is_open()) copies.emplace_back(passed.number(), kPassed);
  // Orphans then become our own children, so that we can tell when the last of a group has gone.
  [[maybe_unused]] static const int kAdoptsOrphans = prctl(PR_SET_CHILD_SUBREAPER, 1);
  id_ = spawn(command, copies);
  kill_group_on_close(lifeline.theirs, id_);
  apply_limits(command, id_);
  output_ = std::move(output.ours);
  errors_ = std::move(errors.ours);
  channel_ = std::move(channel.ours);
  lifeline_ = std::move(lifeline.ours);
}

bool Child::await(ProcessResult& result, const ProcessLimits& limits, pid_t worker) {
  Allowance allowance(worker);
  GroupWatch orphans(id_);
  const auto stop_at = [&](ProcessResult::End limit) {
    if (status_) result.orphan = orphans.name_of_one();
    end_group();
    result.end = limit;
    result.output.resize(std::min<std::uint64_t>(result.output.size(), limits.max_output));
    return false;
  };
  bool ended = false;
  bool is_trickling = false;
  int signal_to_send = limits.test_signal;
  for (Seconds pause{0.01};; pause = std::min(kLongestPoll, limits.timeout - result.elapsed)) {
    throw_if_interrupted();
    std::array<pollfd, 3> watched = {{{output_.number(), POLLIN, 0},
                                      {errors_.number(), POLLIN, 0},
                                      {channel_.number(), POLLIN, 0}}};
    // Waking for each of a quick run's writes would cost more than the run, so at first the pipes
    // are only emptied now and then.
    const bool batching = channel_.is_open() && result.elapsed < kBatchingTime;
    if (batching) {
      watched[0].fd = watched[1].fd = -1;
      pause = kBatchingTime / 10;
    } else if (is_trickling) {
      // The same goes for a long run of short writes. The end of a pipe still wakes us.
      watched[0].events = watched[1].events = 0;
      pause = std::min(pause, kNap);
    }
    // A child that has closed its output is about to exit, and nothing will wake us for that.
    if (!output_.is_open() && !errors_.is_open()) {
      pause = std::min(pause, Seconds(0.0002) + result.elapsed / 100);
    }
    const timespec wait{0, ended ? 0 : static_cast<long>(pause.count() * 1e9)};
    ppoll(watched.data(), watched.size(), &wait, nullptr);
    // What the child wrote before it answered may have come after poll looked at the pipes.
    const bool answered = watched[2].revents != 0;
    const bool drains_both = answered || batching || is_trickling;
    std::size_t count = 0;
    if (drains_both || watched[0].revents != 0) count += drain(output_, result.output);
    if (drains_both || watched[1].revents != 0) count += drain(errors_, result.errors);
    is_trickling = count > 0 && count < kTrickle;
    result.elapsed = allowance.used();

    if (limits.on_output && !result.output.empty()) {
      limits.on_output(std::exchange(result.output, {}));
    }
    if (result.errors.size() > 3 * kErrorsKept) {
      result.errors.replace(kErrorsKept, result.errors.size() - 2 * kErrorsKept, kErrorsLeftOut);
    }
    if (result.output.size() > limits.max_output) return stop_at(ProcessResult::End::OutputLimit);
    if (answered) return true;
    if (ended) {
      finish(result);
      return false;
    }
    if (signal_to_send != 0 && result.elapsed > limits.timeout / 4) {
      kill(worker, std::exchange(signal_to_send, 0));
    }
    ended = has_ended() && !(limits.awaits_orphans && limits.awaits_orphans() && has_orphans());
    // A server that has been left behind would keep us for all of a long limit.
    if (!ended && (result.elapsed >= limits.timeout || (status_ && orphans.are_idle())))
      return stop_at(ProcessResult::End::TimedOut);
  }
}

void Child::finish(ProcessResult& result) {
  result.set_wait_status(end_group());
  result.processor_time = processor_time_;
  drain(errors_, result.errors);
}

// The group's number stays ours to signal for as long as we have a child in it. So the child is
// reaped only by has_orphans() and end_group().
bool Child::has_ended() const {
  siginfo_t info{};
  return status_ || waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

pid_t Child::reap(pid_t which, int& status, int options) {
  rusage usage{};
  const pid_t reaped = wait4(which, &status, options, &usage);
  for (const timeval& part : {usage.ru_utime, usage.ru_stime})
    processor_time_ += std::chrono::seconds(part.tv_sec) + std::chrono::microseconds(part.tv_usec);
  return reaped;
}

// Reaps those of the group that have ended.
bool Child::has_orphans() {
  while (true) {
    int status = 0;
    const pid_t reaped = reap(-id_, status, WNOHANG);
    if (reaped == id_) status_ = status;
    if (reaped <= 0) return reaped == 0;
  }
}

int Child::end_group() {
  if (id_ == 0) return 0;
  if (!status_ || has_orphans()) kill(-id_, SIGKILL);
  int status = status_.value_or(0);
  while (!status_ && reap(id_, status, 0) < 0 && errno == EINTR) {
  }
  for (int others = 0; reap(-id_, others, 0) > 0;) {
  }
  id_ = 0;
  return status;
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1U << 16));
  setrlimit(RLIMIT_NOFILE, &limit);
}

ProcessResult run_process(const Command& command, const ProcessLimits& limits) {
  throw_if_interrupted();
  Child child(command, /*with_channel=*/false);
  ProcessResult result;
  child.await(result, limits, child.id());
  return result;
}

}  // namespace offtrace::support
