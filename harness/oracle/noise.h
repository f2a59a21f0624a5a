// What varies in a program's results without any JIT, and what is left of a difference without it.
//
// The reference is split into channels, such as the output and each written file, and each channel
// gets a Mask. Every variant of the reference that comes out otherwise teaches the masks where.
// Two kinds of variation change the channels themselves, and have all learnt again from the start:
// a file whose name varies joins a shared channel, and a channel whose lines change places is
// compared in sorted order. Noise only ever grows, so what it has excused stays excused.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/model/target.h"
#include "harness/oracle/channels.h"
#include "harness/oracle/mask.h"

namespace offtrace::harness {

// Where a run parts from the reference.
struct Difference {
  std::string channel;   // see Channel::name
  std::size_t line = 0;  // from 1
  // What each has there. That is the next line for one that is blank, as PHP's messages start with
  // one, and nothing past the end.
  std::optional<std::string> expected;
  std::optional<std::string> actual;
  std::optional<Doubt> doubt;  // why that is no evidence, unless it is
};

class Noise {
 public:
  // It starts with none. The reference has to outlive it.
  explicit Noise(const Outcome& reference);

  // Learns from a variant that has an outcome.
  void add(Variant variant);
  bool is_empty() const;
  std::vector<std::string> lines() const;
  std::vector<Omission> left_out() const;

  // One for each channel in which `outcome` differs by more than masked tokens. Evidence comes
  // first.
  std::vector<Difference> partings(const Outcome& outcome) const;
  // The first that is evidence.
  std::optional<Difference> parting(const Outcome& outcome) const;

 private:
  struct Masked {
    Channel channel;
    Mask mask;  // of its lines in sorted order, if their order varies
  };

  void start_again();
  void learn(const std::vector<Channel>& variant, Mask::Cause cause);
  std::optional<Difference> overtaking(const Channel& channel, std::string_view other) const;
  std::string in_own_order(const Channel& channel) const;

  const Outcome& reference_;
  std::vector<Variant> variants_;
  std::set<std::string> steady_destinations_;
  std::set<std::string> unordered_channels_;
  std::vector<Masked> channels_;
};

}  // namespace offtrace::harness
