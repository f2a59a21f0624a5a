// Which lines of a program's results are no evidence, because they vary without any JIT.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness/outcome.h"

namespace offtrace::harness {

inline constexpr std::string_view kOutputChannel = "the output";
inline constexpr std::string_view kStatusChannel = "the exit status";

// Where a run parts from the reference.
struct Parting {
  std::string channel;   // "the output", "standard error" or a file's path, for example
  std::size_t line = 0;  // from 1
  // What each has there. That is the next line for one that is blank, as PHP's messages start with
  // one, and nothing past the end.
  std::optional<std::string> expected;
  std::optional<std::string> actual;
};

class Noise {
 public:
  // It starts with none.
  explicit Noise(const Outcome& reference);

  // Notes the lines that came out otherwise in this run, which is as right as the reference.
  void add(const Outcome& variant);
  bool is_empty() const;
  std::vector<std::string> lines() const;

  // The first steady line that `outcome` has otherwise.
  std::optional<Parting> parting(const Outcome& outcome) const;

 private:
  using Lines = std::vector<std::string_view>;

  struct Channel {
    std::string name;
    std::string text;
    std::vector<bool> is_noisy;  // for each line, or empty for none
    bool stretches = false;      // the number of lines varies

    void add(const Lines& variant);
    std::optional<Parting> parting(const Lines& actual) const;
  };

  static std::vector<Channel> channels_of(const Outcome& outcome);

  std::vector<Channel> channels_;
};

}  // namespace offtrace::harness
