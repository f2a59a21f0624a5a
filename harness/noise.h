// What varies in a program's results without any JIT, and what is left of a difference without it.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/channels.h"
#include "harness/mask.h"
#include "harness/target.h"

namespace offtrace::harness {

// Where a run parts from the reference.
struct Parting {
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
  std::vector<Parting> partings(const Outcome& outcome) const;
  // The first that is evidence.
  std::optional<Parting> parting(const Outcome& outcome) const;

 private:
  struct Masked {
    Channel channel;
    Mask mask;  // of its lines in sorted order, if their order varies
  };

  void start_again();
  void learn(const std::vector<Channel>& variant, Mask::Cause cause);
  std::optional<Parting> overtaking(const Channel& channel, std::string_view other) const;
  std::string in_own_order(const Channel& channel) const;

  const Outcome& reference_;
  std::vector<Variant> variants_;
  std::set<std::string> steady_destinations_;
  std::set<std::string> unordered_channels_;
  std::vector<Masked> channels_;
};

}  // namespace offtrace::harness
