#include "harness/php/containment/switchboard.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "harness/php/containment/socket_address.h"
#include "harness/site/transcript.h"
#include "harness/tuning.h"
#include "support/error.h"

namespace offtrace::harness::php {
namespace {

using Sort = SocketAddress::Sort;

// Whether it is blocked in a system call of its own, and so has sent all that it is going to.
// Unlike a spell of silence, that means the same on a busy machine.
bool is_waiting(pid_t thread) {
  std::string call;
  std::ifstream(fmt::format("/proc/{}/syscall", thread)) >> call;
  return call.empty() || (std::isdigit(call[0]) != 0 && find_call(std::stoi(call)) == nullptr);
}

bool is_udp(const Caller& caller) {
  std::array<char, 32> name{};
  getxattr(fmt::format("/proc/{}/fd/{}", caller.id(), caller.argument(0)).c_str(),
           "system.sockprotoname", name.data(), name.size() - 1);
  return std::string_view(name.data()).starts_with("UDP");
}

std::string address_of(const support::Descriptor& socket, decltype(&getsockname) which) {
  std::string bytes(sizeof(sockaddr_in), '\0');
  socklen_t size = bytes.size();
  which(socket.number(), reinterpret_cast<sockaddr*>(bytes.data()), &size);
  return bytes;
}

bool connect_to(const support::Descriptor& socket, const std::string& address) {
  return ::connect(socket.number(), reinterpret_cast<const sockaddr*>(address.data()),
                   address.size()) == 0;
}

bool is_on_this_machine(const Server& server) {
  return SocketAddress::parse(server.addresses.front()).sort != Sort::Elsewhere;
}

}  // namespace

Switchboard::Switchboard(Servers& servers, bool records)
    : servers_(servers), records_(records), bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!bell_.is_open()) support::throw_errno("cannot open an eventfd");
  thread_ = std::jthread([this](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { wake(); });
    while (!stop.stop_requested()) pump();
  });
}

void Switchboard::wake() const {
  eventfd_write(bell_.number(), 1);
}

std::vector<std::string> Switchboard::hosts() const {
  std::vector<std::string> entries;
  for (const Server& server : servers_.list) {
    const SocketAddress address = SocketAddress::parse(server.addresses.front());
    const std::string digits = address.text.substr(0, address.text.rfind(':'));
    if (!server.host.empty()) entries.push_back(server.host + "=" + digits);
    if (address.sort == Sort::Local) entries.emplace_back("localhost=127.0.0.1");
  }
  return entries;
}

void Switchboard::begin_attempt() {
  const std::lock_guard lock(mutex_);
  lines_.clear();
  talks_.clear();
  calls_.clear();
  request_ = 0;
  is_held_ = false;
}

std::int64_t Switchboard::begin_request(std::size_t number, std::int64_t clock) {
  const std::lock_guard lock(mutex_);
  request_ = number;
  calls_.clear();
  if (records_) servers_.clocks[number] = clock;
  return servers_.clocks.contains(number) ? servers_.clocks.at(number) : clock;
}

void Switchboard::hold() {
  const std::lock_guard lock(mutex_);
  is_held_ = true;
}

// A program may well say "localhost" where its user says 127.0.0.1.
std::optional<std::size_t> Switchboard::server_at(const std::string& address,
                                                  const Caller& caller) {
  const SocketAddress named = SocketAddress::parse(address);
  const std::string text =
      named.sort == Sort::File ? caller.find(named.text).path.native() : named.text;
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < servers_.list.size(); ++index) {
    for (const std::string& bytes : servers_.list[index].addresses) {
      const SocketAddress own = SocketAddress::parse(bytes);
      if (own.text == text) return index;
      if (own.sort == Sort::Local && named.sort == Sort::Local && own.port == named.port)
        found = index;
    }
  }
  return found;
}

// That of the same connection in the first run. Any other can at least log the client in.
Tape* Switchboard::tape_for(std::size_t server) {
  std::size_t earlier = calls_[server]++;
  Tape* likeliest = nullptr;
  for (Tape& tape : servers_.tapes) {
    if (tape.server != server) continue;
    if (tape.request == request_ && earlier-- == 0) return &tape;
    if (likeliest == nullptr || tape.request == request_) likeliest = &tape;
  }
  return records_ ? dial(server) : likeliest;
}

Tape* Switchboard::dial(std::size_t server) {
  std::string why;
  for (const std::string& address : servers_.list[server].addresses) {
    sa_family_t family = 0;
    std::memcpy(&family, address.data(), sizeof family);
    support::Descriptor uplink(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience = {tuning::kTimeToConnect.count(), 0};
    setsockopt(uplink.number(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (connect_to(uplink, address)) {
      Tape* tape = &servers_.tapes.emplace_back(Tape{server, request_});
      uplinks_.emplace(tape, std::move(uplink));
      return tape;
    }
    if (why.empty()) why = std::strerror(errno == EINPROGRESS ? ETIMEDOUT : errno);
  }
  give_up(server, fmt::format("cannot connect to it ({}); is it running?", why));
  return nullptr;
}

// A client may set the options of TCP, or ask for its port, so it gets a socket of the sort it had.
std::pair<support::Descriptor, support::Descriptor> Switchboard::socket_pair(bool is_tcp) {
  using support::Descriptor;
  if (!is_tcp) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      support::throw_errno("cannot open a socket pair");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
  }
  if (!listener_.is_open()) {
    const sockaddr_in any_port = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    listener_ = Descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (bind(listener_.number(), reinterpret_cast<const sockaddr*>(&any_port), sizeof any_port) !=
            0 ||
        listen(listener_.number(), SOMAXCONN) != 0)
      support::throw_errno("cannot listen on the loopback interface");
    own_addresses_.insert(SocketAddress::parse(address_of(listener_, getsockname)).text);
  }
  Descriptor theirs(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(theirs.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (!connect_to(theirs, address_of(listener_, getsockname)))
    support::throw_errno("cannot connect over the loopback interface");
  while (true) {
    Descriptor ours(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!ours.is_open()) support::throw_errno("cannot accept a connection");
    // Any other process of this machine could call here too.
    if (address_of(ours, getpeername) == address_of(theirs, getsockname))
      return {std::move(ours), std::move(theirs)};
  }
}

std::optional<Decision> Switchboard::connect(const std::string& address, const Caller& caller) {
  const std::lock_guard lock(mutex_);
  const std::optional<std::size_t> server = server_at(address, caller);
  if (!server || is_udp(caller)) return std::nullopt;
  own_addresses_.insert(SocketAddress::parse(address).text);
  talks_.push_back({*server});
  Tape* tape = trouble_.empty() && !is_held_ ? tape_for(*server) : nullptr;
  if (tape == nullptr)
    return records_ ? Decision(Refusal{"cannot reach its server"}) : Answer{-ECONNREFUSED};

  auto [ours, theirs] = socket_pair(!servers_.list[*server].host.empty());
  const auto descriptor = static_cast<int>(caller.argument(0));
  const std::uint64_t flags =
      caller.number_in_proc(fmt::format("fdinfo/{}", descriptor), "flags", 8);
  fcntl(theirs.number(), F_SETFL, flags & O_NONBLOCK);
  lines_.push_back({Plug(std::move(ours)), caller.id(), talks_.size() - 1,
                    Playback(servers_.tapes, *tape), records_ ? tape : nullptr});
  wake();
  return Handover{std::move(theirs), (flags & O_CLOEXEC) != 0, descriptor, /*completes_call=*/true};
}

// Waits until there is something to do, and does it.
void Switchboard::pump() {
  std::vector<pollfd> watched = {{bell_.number(), POLLIN, 0}};
  timespec pause = {0, std::chrono::nanoseconds(tuning::kLongestPause).count()};
  std::unique_lock lock(mutex_);
  for (const Line& line : lines_) {
    if (is_held_) break;
    watched.push_back(line.client.interest());
    if (line.is_through) watched.push_back(uplinks_.at(line.growing).interest());
    if (!records_ && line.playback.has_departed())
      pause.tv_nsec = std::chrono::nanoseconds(tuning::kPauseForClient).count();
  }
  lock.unlock();
  ppoll(watched.data(), watched.size(), &pause, nullptr);
  eventfd_t rings = 0;
  if (watched.front().revents != 0) eventfd_read(bell_.number(), &rings);
  lock.lock();
  if (is_held_) return;
  for (Line& line : lines_) line.is_through ? relay(line, line.client.receive()) : play(line);
  std::erase_if(lines_, [&](Line& line) {
    if (!line.is_done && trouble_.empty()) return false;
    talks_[line.talk].exchanges = std::move(line.playback).exchanges();
    return true;
  });
}

void Switchboard::play(Line& line) {
  Playback& playback = line.playback;
  // This is asked first, since the client may send more before it waits.
  const bool waits =
      !records_ && playback.has_departed() && (line.client.has_ended() || is_waiting(line.caller));
  const std::string heard = line.client.receive();
  line.client.send(waits && heard.empty() ? playback.improvise() : playback.hear(heard));
  if (uplinks_.contains(line.growing) && playback.is_at_end()) {
    line.is_through = true;
    return relay(line, playback.unanswered());
  }
  if (records_ && playback.has_departed() && !playback.hangs_up())
    give_up(
        line.growing->server,
        "the run had to start again with more room to write in, and then sent it something else");
  const bool is_answered = line.client.has_ended() && !playback.has_departed();
  if (playback.hangs_up() || is_answered) line.client.hang_up();
  line.is_done =
      line.client.has_sent_all() && (is_answered || (records_ && line.client.has_ended()));
}

void Switchboard::relay(Line& line, const std::string& heard) {
  constexpr std::string_view kInPlain =
      "offtrace can compare only what is sent in plain, so switch TLS off in the program";
  Tape& tape = *line.growing;
  Plug& uplink = uplinks_.at(&tape);
  std::vector<Exchange>& exchanges = tape.exchanges;
  const bool has_only_asked = std::ranges::all_of(exchanges, asks_for_encryption, &Exchange::sent);
  // PostgreSQL's client tries TLS by default, and within one machine that protects nothing.
  if (has_only_asked && asks_for_encryption(heard) &&
      is_on_this_machine(servers_.list[tape.server]))
    return line.client.send(exchanges.emplace_back(Exchange{heard, "N"}).answer);
  if (has_only_asked && !exchanges.empty() && heard.empty() && line.client.has_ended())
    return give_up(tape.server, fmt::format("the program insists on TLS; {}", kInPlain));

  if (!heard.empty()) {
    if (exchanges.empty() || !exchanges.back().answer.empty()) exchanges.emplace_back();
    exchanges.back().sent += heard;
    std::string opening;
    for (std::size_t at = 0; exchanges.size() <= 3 && at < exchanges.size(); ++at)
      opening += exchanges[at].sent.substr(0, 64);
    if (starts_encryption(opening))
      return give_up(tape.server, fmt::format("the program starts TLS; {}", kInPlain));
  }
  const bool was_open = !uplink.has_ended();
  uplink.send(heard);
  if (line.client.has_ended()) uplink.hang_up();

  const std::string answer = uplink.receive();
  if (!answer.empty())
    (exchanges.empty() ? exchanges.emplace_back() : exchanges.back()).answer += answer;
  line.client.send(answer);
  if ((recorded_bytes_ += heard.size() + answer.size()) > tuning::kLargestRecording)
    return give_up(tape.server, fmt::format("the recording would be over {} MB",
                                            tuning::kLargestRecording >> 20));
  if (!uplink.has_ended()) return;
  tape.was_hung_up |= was_open && !line.client.has_ended();
  line.client.hang_up();
  line.is_done = line.client.has_ended() && line.client.has_sent_all();
  if (line.is_done) uplinks_.erase(&tape);
}

void Switchboard::give_up(std::size_t server, std::string_view why) {
  if (trouble_.empty())
    trouble_ = fmt::format("the server {}: {}", servers_.list[server].name, why);
}

void Switchboard::finish(Outcome& outcome, bool shows_sent) {
  thread_ = {};
  // A client need not wait for an answer to its last words, and a server may be slow to take them.
  const auto is_behind = [](const auto& entry) { return !entry.second.has_sent_all(); };
  for (const support::Stopwatch stopwatch; !is_held_ && !lines_.empty();) {
    const auto slow = std::ranges::find_if(uplinks_, is_behind);
    if (slow == uplinks_.end() && stopwatch.elapsed() > tuning::kTimeToHangUp) break;
    if (slow != uplinks_.end() && stopwatch.elapsed() > tuning::kTimeToTakeAll)
      give_up(slow->first->server, "it has not taken all that the program sent");
    pump();
  }
  if (!trouble_.empty()) throw support::Error(trouble_);
  for (Line& line : lines_) talks_[line.talk].exchanges = std::move(line.playback).exchanges();

  for (const std::string& address : own_addresses_) outcome.sent.erase(address);
  if (!shows_sent) return;
  std::map<std::size_t, std::size_t> counts;
  const auto add = [&](std::size_t server, std::span<const Exchange> exchanges) {
    outcome.sent[servers_.list[server].name] += fmt::format(
        "=== connection {}\n{}", ++counts[server], transcript_of(exchanges, servers_.seed));
  };
  if (records_) {
    for (const Tape& tape : servers_.tapes) add(tape.server, tape.exchanges);
  } else {
    for (const Talk& talk : talks_) add(talk.server, talk.exchanges);
  }
}

}  // namespace offtrace::harness::php
