// Reads a fuzzer's input as a row of decisions, so that a small change of it changes little.
#pragma once

#include <cstdint>
#include <span>

namespace offtrace::fuzz {

class Choices {
 public:
  explicit Choices(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  // `count` is 256 at most. Gives 0 once the input is used up.
  std::size_t below(std::size_t count) {
    return next_ < bytes_.size() ? bytes_[next_++] % count : 0;
  }
  bool one_in(std::size_t count) { return below(count) == count - 1; }
  template <typename Options>
  auto one_of(const Options& options) {
    return options[below(options.size())];
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t next_ = 0;
};

}  // namespace offtrace::fuzz
