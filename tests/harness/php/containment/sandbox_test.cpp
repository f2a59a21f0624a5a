// The program that enters a sandbox, when nobody is there to supervise it.
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "harness/php/control_folder.h"
#include "harness/php/launch/sandbox_probe.h"
#include "support/process.h"

namespace offtrace::harness::php {
namespace {

TEST(Sandbox, AProcessDoesNotWaitForASupervisorThatHasDied) {
  if (!why_no_sandbox().empty()) GTEST_SKIP() << why_no_sandbox();
  const ControlFolder control(Containment::Supervised);
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), 0);
  const support::Descriptor theirs(ends[1]);
  // As after `kill -9`: the greeting arrives, and is never read.
  const std::jthread dies([ours = ends[0]] {
    const support::Descriptor closed_at_the_end(ours);
    pollfd watched = {ours, POLLIN, 0};
    poll(&watched, 1, 10'000);
  });
  const support::ProcessResult result = support::run_process(
      {.arguments = {enter_program(), control.path(), "--", "/bin/true"}, .passed = ends[1]},
      {.timeout = support::Seconds(20)});
  EXPECT_EQ(result.exit_code, 127) << result.errors;
}

}  // namespace
}  // namespace offtrace::harness::php
