#include "support/process_watch.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>
#include <vector>

#include "support/descriptor.h"
#include "support/text.h"

namespace offtrace::support {
namespace {

// Longer than a background job is likely to sleep before it does its work.
constexpr Seconds kLongestIdleness{20};
constexpr Seconds kBetweenLooks{1};
// In hundredths of a second, for each look. A server that wakes now and then stays below it.
constexpr std::uint64_t kLeastWork = 2;

std::string read_process_file(pid_t process, std::string_view name) {
  const std::string path = fmt::format("/proc/{}/{}", process, name);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> text{};
  return {text.data(), static_cast<std::size_t>(
                           std::max<ssize_t>(read(file.number(), text.data(), text.size()), 0))};
}

struct Member {
  pid_t id;
  std::uint64_t ticks;  // of processor time, with that of the children that it has reaped
};

std::vector<Member> members_of(pid_t group) {
  // Counted from the one after the name, which may itself hold spaces. See proc(5).
  constexpr std::size_t kGroupField = 3;
  constexpr std::size_t kFirstTimeField = 12;
  constexpr std::size_t kTimeFields = 4;
  std::vector<Member> members;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
    Member member = {std::atoi(entry.path().filename().c_str()), 0};
    const std::string status = member.id > 0 ? read_process_file(member.id, "stat") : "";
    const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
    if (fields.size() <= kFirstTimeField + kTimeFields ||
        std::atoi(fields[kGroupField].data()) != group)
      continue;
    for (const std::string_view time : std::span(fields).subspan(kFirstTimeField, kTimeFields))
      member.ticks += std::atoll(time.data());
    members.push_back(member);
  }
  return members;
}

}  // namespace

Seconds Allowance::used() {
  const Seconds elapsed = stopwatch_.elapsed();
  if (elapsed < Seconds(0.01)) return used_ = elapsed;
  double running = 0;  // both in nanoseconds
  double queued = 0;
  std::sscanf(read_process_file(process_, "schedstat").c_str(), "%lf %lf", &running, &queued);
  // The kernel counts a wait for a core only once it is over.
  if (running > 0 && std::exchange(running_, running) == running &&
      contains(read_process_file(process_, "stat"), ") R "))
    return used_;
  if (queued > 0) {
    queued_before_ = std::min(queued_before_, Seconds(queued / 1e9));
    queued_since_ = Seconds(queued / 1e9) - queued_before_;
  }
  return used_ = elapsed - queued_since_;
}

bool GroupWatch::are_idle() {
  const Seconds now = stopwatch_.elapsed();
  last_work_ = std::min(last_work_, now);
  if (now - last_look_ < kBetweenLooks) return false;
  last_look_ = now;
  std::uint64_t ticks = 0;
  for (const Member& member : members_of(group_)) ticks += member.ticks;
  // The sum falls when one of them ends, which is a sign of life too.
  if (ticks < ticks_ || ticks >= ticks_ + kLeastWork) last_work_ = now;
  ticks_ = ticks;
  return now - last_work_ > kLongestIdleness;
}

std::string GroupWatch::name_of_one() const {
  const std::vector<Member> members = members_of(group_);
  if (members.empty()) return {};
  const std::string line = read_process_file(members.back().id, "cmdline");
  return line.substr(0, line.find('\0'));
}

}  // namespace offtrace::support
