#include "harness/site/playback.h"

#include <algorithm>

namespace offtrace::harness {

// Takes so many of the unanswered bytes for the message of the next exchange.
const std::string& Playback::answer(std::size_t bytes) {
  passed_.push_back({unanswered_.substr(0, bytes), tape_->exchanges[next_++].answer});
  unanswered_.erase(0, bytes);
  return passed_.back().answer;
}

std::string Playback::hear(std::string_view bytes) {
  unanswered_ += bytes;
  std::string due;
  while (!is_at_end() && unanswered_.starts_with(tape_->exchanges[next_].sent))
    due += answer(tape_->exchanges[next_].sent.size());
  return due;
}

bool Playback::has_departed() const {
  return !unanswered_.empty() && !is_lost_ &&
         (is_at_end() || !tape_->exchanges[next_].sent.starts_with(unanswered_));
}

bool Playback::seek_in(const Tape& tape, std::size_t from) {
  if (tape.server != tape_->server) return false;
  for (std::size_t index = from; index < tape.exchanges.size(); ++index) {
    if (tape.exchanges[index].sent != unanswered_) continue;
    tape_ = &tape;
    next_ = index;
    return true;
  }
  return false;
}

std::string Playback::improvise() {
  const bool is_found =
      seek_in(*tape_, next_) || seek_in(*tape_, 0) ||
      std::ranges::any_of(*recording_, [&](const Tape& each) { return seek_in(each, 0); });
  // With nothing to say, only hanging up ends the client's wait.
  is_lost_ = !is_found && (is_at_end() || tape_->exchanges[next_].answer.empty());
  return is_lost_ ? "" : answer(unanswered_.size());
}

std::vector<Exchange> Playback::exchanges() && {
  if (!unanswered_.empty()) passed_.push_back({std::move(unanswered_)});
  return std::move(passed_);
}

}  // namespace offtrace::harness
