// Stands between one run and the servers that --connect names.
//
// A run never holds a connection to a server. Its connect() is answered with a socket whose other
// end is here. In the first run the switchboard relays the bytes and records them, and in every
// other it plays the recording back.
//
// The first run may be stopped for want of a layer, and made again. The servers must not notice. So
// their connections stay open, and the new attempt is played what the last one was told. Where the
// tape ends, it is put through.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "harness/php/containment/caller.h"
#include "harness/php/containment/decision.h"
#include "harness/php/containment/plug.h"
#include "harness/site/playback.h"

namespace offtrace::harness::php {

class Switchboard {
 public:
  Switchboard(Servers& servers, bool records);

  bool records() const { return records_; }
  // For protocol::Brief::hosts.
  std::vector<std::string> hosts() const;

  void begin_attempt();
  // Returns the pinned clock that the request is to start with, which it had in the first run.
  std::int64_t begin_request(std::size_t number, std::int64_t clock);
  // Nothing, unless the bytes of this `sockaddr` name one of the servers.
  std::optional<Decision> connect(const std::string& address, const Caller& caller);
  // The attempt is about to be killed, which is not to be taken for hanging up.
  void hold();

  // After the last attempt: adds what it sent. Throws support::Error if no recording could be made.
  void finish(Outcome& outcome, bool shows_sent);

 private:
  struct Line {
    Plug client;
    pid_t caller;
    std::size_t talk;  // its place in talks_
    Playback playback;
    Tape* growing = nullptr;  // its tape, in the first run
    bool is_through = false;
    bool is_done = false;
  };
  struct Talk {
    std::size_t server;
    std::vector<Exchange> exchanges;
  };

  std::optional<std::size_t> server_at(const std::string& address, const Caller& caller);
  Tape* tape_for(std::size_t server);
  Tape* dial(std::size_t server);
  std::pair<support::Descriptor, support::Descriptor> socket_pair(bool is_tcp);
  void wake() const;
  void pump();
  void play(Line& line);
  void relay(Line& line, const std::string& heard);
  void give_up(std::size_t server, std::string_view why);

  Servers& servers_;
  bool records_;
  support::Descriptor bell_;
  support::Descriptor listener_;
  std::set<std::string> own_addresses_;  // under which the library has noted what came here

  std::mutex mutex_;
  std::map<const Tape*, Plug> uplinks_;  // to the real servers
  std::list<Line> lines_;
  std::vector<Talk> talks_;
  std::size_t request_ = 0;
  std::map<std::size_t, std::size_t> calls_;  // in this request, to each server
  std::uint64_t recorded_bytes_ = 0;
  bool is_held_ = false;
  std::string trouble_;
  std::jthread thread_;
};

}  // namespace offtrace::harness::php
