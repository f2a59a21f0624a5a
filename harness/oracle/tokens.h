// Says which tokens of a line another run has otherwise.
//
// A token is a number, a word or any other single character. Two lines with as many tokens are
// compared token by token. Otherwise they are matched from both ends, and the rest is one gap.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace offtrace::harness {

struct Change {
  enum class Sort : std::uint8_t {
    Value,  // another of the same sort, such as a number for a number
    Word,   // any other token for a token
    Gap,    // tokens came or went
  };

  Sort sort;
  std::string_view before;  // a part of the first line, which is empty where tokens only came
  std::string_view after;
};

// In order.
std::vector<Change> changes_between(std::string_view line, std::string_view other);

}  // namespace offtrace::harness
