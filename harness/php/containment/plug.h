// One end of a connection, which never keeps its owner waiting.
#pragma once

#include <poll.h>

#include <string>
#include <string_view>

#include "support/descriptor.h"

namespace offtrace::harness::php {

class Plug {
 public:
  explicit Plug(support::Descriptor socket);

  // Some of what has arrived.
  std::string receive();
  // What does not fit now goes with a later call, for which the bytes may be empty. Once the other
  // side has gone, they are lost.
  void send(std::string_view bytes);
  // Says that no more will come, once all has been sent.
  void hang_up();

  bool has_ended() const { return has_ended_; }  // nothing more will arrive
  bool has_sent_all() const { return sent_ == unsent_.size(); }
  pollfd interest() const;

 private:
  support::Descriptor socket_;
  std::string unsent_;
  std::size_t sent_ = 0;  // of those
  bool hangs_up_ = false;
  bool has_ended_ = false;
};

}  // namespace offtrace::harness::php
