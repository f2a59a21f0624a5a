#include "harness/php/containment/sandbox.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <csignal>
#include <cstring>

#include "harness/php/containment/written.h"
#include "harness/php/preload/fork_protocol.h"
#include "support/error.h"

namespace offtrace::harness::php {

namespace fs = std::filesystem;

static_assert(entry::kSocket == support::Child::kPassed);

// In the control folder, once a run has had a private copy.
constexpr const char* kFilterWithReads = "filter-with-reads";

namespace {

// Returns what is then left to do with the call.
Decision hand_over(int listener, std::uint64_t call, const Handover& handover) {
  seccomp_notif_addfd request = {.id = call,
                                 .srcfd = static_cast<std::uint32_t>(handover.file.number()),
                                 .newfd_flags = handover.closes_on_exec ? O_CLOEXEC : 0U};
  if (handover.in_place_of) {
    request.flags = SECCOMP_ADDFD_FLAG_SETFD;
    request.newfd = *handover.in_place_of;
  }
  const int descriptor = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
  if (descriptor < 0) return Answer{-errno};
  if (handover.completes_call) return Answer{0};
  return handover.in_place_of ? Decision() : Answer{descriptor};
}

}  // namespace

Sandbox::Sandbox(Walls walls) : walls_(std::move(walls)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    support::throw_errno("cannot open a socket pair");
  ours_ = support::Descriptor(ends[0]);
  theirs_ = support::Descriptor(ends[1]);
  if (walls_.has_copy) make_copy();
  thread_ = std::thread([this] { supervise(); });
}

Sandbox::~Sandbox() {
  shutdown(theirs_.number(), SHUT_RDWR);
  thread_.join();
}

void Sandbox::make_copy() {
  if (!exists(walls_.control / kFilterWithReads))
    write_filter(walls_.control / kFilterWithReads, Containment::Supervised, /*with_reads=*/true);
  copy_.emplace(walls_.control / "copy");
  try {
    for (const fs::path& path : walls_.copied_first) copy_->take(path);
    if (walls_.stand_in.empty()) return;
    copy_->take(walls_.stand_in, PrivateCopy::Contents::Dropped);
    fs::remove(copy_->reach(walls_.stand_in));
    copy_file(walls_.control / protocol::kStandInFile, copy_->reach(walls_.stand_in));
  } catch (const std::runtime_error& error) {
    refusal_ = {fmt::format("uses files of which no copy can be made ({})", error.what())};
  }
}

support::Command Sandbox::confine(support::Command command, const fs::path& enter_program) const {
  std::vector<std::string> words = {enter_program, walls_.control};
  const auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  if (walls_.has_network) add("--network", "own");
  for (const fs::path& layer : walls_.layers) add("--layer", layer);
  if (copy_) add("--filter", kFilterWithReads);
  if (!copy_ && !walls_.stand_in.empty()) add("--stand-in", walls_.stand_in);
  words.emplace_back("--");
  command.arguments.insert(command.arguments.begin(), words.begin(), words.end());
  command.passed = theirs_.number();
  return command;
}

void Sandbox::supervise() {
  std::array<pollfd, 2> watched = {{{ours_.number(), POLLIN, 0}, {-1, POLLIN, 0}}};
  while (true) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    const std::lock_guard lock(mutex_);
    if ((watched[0].revents & POLLHUP) != 0) return;
    if (watched[0].revents != 0 && take_greeting())
      watched[1].fd = received_[entry::kListener].number();
    if ((watched[1].revents & POLLIN) != 0) {
      answer_call();
    } else if (watched[1].revents != 0) {
      watched[1].fd = -1;  // the last process has gone
    }
  }
}

bool Sandbox::take_greeting() {
  iovec body = {&greeting_, sizeof greeting_};
  std::array<int, entry::kDescriptorCount> numbers{};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof numbers)> control{};
  msghdr message = {.msg_iov = &body,
                    .msg_iovlen = 1,
                    .msg_control = control.data(),
                    .msg_controllen = control.size()};
  if (recvmsg(ours_.number(), &message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) <= 0) return false;
  const cmsghdr* rights = CMSG_FIRSTHDR(&message);
  if (rights == nullptr || rights->cmsg_len != CMSG_LEN(sizeof numbers)) return false;
  std::memcpy(numbers.data(), CMSG_DATA(rights), sizeof numbers);
  for (std::size_t index = 0; index < numbers.size(); ++index)
    received_[index] = support::Descriptor(numbers[index]);
  PrivateCopy* copy = copy_ ? &*copy_ : nullptr;
  supervisor_.emplace(walls_, greeting_.group, view_.emplace(numbers[entry::kRoot], copy), copy);
  return true;
}

void Sandbox::answer_call() {
  const int listener = received_[entry::kListener].number();
  seccomp_notif call{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;  // a signal took it back
  Caller::Arguments arguments{};
  std::copy_n(call.data.args, arguments.size(), arguments.begin());

  Decision decision;
  try {
    decision =
        supervisor_->decide(call.data.nr, Caller(static_cast<pid_t>(call.pid), arguments, *view_));
  } catch (const std::exception& error) {
    decision = Refusal{fmt::format("makes a call that cannot be checked ({})", error.what())};
  }

  if (const Handover* handover = std::get_if<Handover>(&decision))
    decision = hand_over(listener, call.id, *handover);

  seccomp_notif_resp response = {.id = call.id};
  if (const Refusal* refused = std::get_if<Refusal>(&decision)) {
    // While the caller waits, its group's number cannot have passed to another.
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) != 0) return;
    if (!refusal_) refusal_ = *refused;
    if (walls_.switchboard != nullptr) walls_.switchboard->hold();
    if (greeting_.group > 1 && greeting_.group != getpgrp()) kill(-greeting_.group, SIGKILL);
    response.error = -EPERM;
  } else if (const Answer* answer = std::get_if<Answer>(&decision)) {
    response.val = std::max<std::int64_t>(answer->result, 0);
    response.error = static_cast<int>(std::min<std::int64_t>(answer->result, 0));
  } else {
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  }
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void Sandbox::begin_run() {
  const std::lock_guard lock(mutex_);
  if (supervisor_) supervisor_->begin_run();
}

Sandbox::Aftermath Sandbox::end_run() {
  const std::lock_guard lock(mutex_);
  // A failure can be over before the thread has woken.
  if (!supervisor_ && greeting_.cause[0] == '\0') take_greeting();
  Aftermath aftermath = {greeting_.cause.data(), refusal_};
  if (!supervisor_) return aftermath;
  aftermath.ledger = supervisor_->ledger();
  std::erase_if(aftermath.ledger.touched, [&](const auto& entry) {
    return is_within(entry.first, walls_.control / protocol::kToolFolder);
  });
  for (const auto& [path, touch] : aftermath.ledger.touched) {
    aftermath.has_touched_files = true;
    if (touch.is_wrappers) continue;
    const Original original = is_within(path, walls_.control) ? Original::None
                              : walls_.only_watches           ? Original::Lost
                                                              : Original::UnderLayer;
    note_written(*view_, path, touch, original, aftermath.written);
    std::error_code missing;
    if (touch.times + (original != Original::None && fs::exists(path, missing) ? 1 : 0) > 1)
      aftermath.rewritten.push_back(path);
  }
  return aftermath;
}

}  // namespace offtrace::harness::php
