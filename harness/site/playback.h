// Plays a server's part in one connection, from a recording. It knows no protocol.
//
// While a client sends what is on the tape, each answer is due with the last byte before it. Once
// the client has departed from the tape, nothing says where its message ends, until it stops to
// wait. It then gets the answer to the same message elsewhere in the recording, or else the one
// that was next: an INSERT of a wrong value gets the "OK" of the right one, and the run goes on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/site/servers.h"

namespace offtrace::harness {

class Playback {
 public:
  // Both have to outlive it.
  Playback(const std::deque<Tape>& recording, const Tape& tape)
      : recording_(&recording), tape_(&tape) {}

  // Returns the answers that are now due, such as a greeting before any bytes at all.
  std::string hear(std::string_view bytes);
  bool has_departed() const;
  // For a client that has departed, and waits.
  std::string improvise();

  bool is_at_end() const { return next_ == tape_->exchanges.size(); }
  bool hangs_up() const { return is_lost_ || (is_at_end() && tape_->was_hung_up); }
  const std::string& unanswered() const { return unanswered_; }
  // All that has passed.
  std::vector<Exchange> exchanges() &&;

 private:
  bool seek_in(const Tape& tape, std::size_t from);
  const std::string& answer(std::size_t bytes);

  const std::deque<Tape>* recording_;
  const Tape* tape_;
  std::size_t next_ = 0;
  std::string unanswered_;
  std::vector<Exchange> passed_;
  bool is_lost_ = false;
};

}  // namespace offtrace::harness
