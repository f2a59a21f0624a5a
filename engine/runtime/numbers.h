// Numbers to and from text, and floats to ints, exactly as PHP does it.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/runtime/value.h"

namespace offtrace::runtime {

struct NumericPrefix {
  Value number;             // Undefined if the text does not start with a number
  bool is_whole = false;    // nothing but white space follows it
  bool overflowed = false;  // spelled as an int, but too large for one
};
NumericPrefix parse_numeric_prefix(std::string_view text);

// An int or a float, or Undefined unless all of the text is a number.
Value parse_numeric(std::string_view text);

inline constexpr int kEchoPrecision = 14;     // PHP's `precision`
inline constexpr int kShortestPrecision = 0;  // the fewest digits that read back the same
std::string format_float(double value, int precision = kShortestPrecision);
// Adds ".0" to a formatted float that would read as an int.
std::string with_fraction(std::string text);

constexpr bool fits_int(double value) {
  return value >= -0x1p63 && value < 0x1p63;
}
// Modulo 2^64, as a cast of a float does. Infinities and NAN give 0.
std::int64_t wrap_to_int(double value);
// Stopping at the limits, as a cast of a numeric string does. Infinities and NAN give 0.
std::int64_t clamp_to_int(double value);

// Room to write an int in.
class Digits {
 public:
  std::string_view of(std::int64_t number) {
    return {bytes_, std::to_chars(bytes_, bytes_ + sizeof bytes_, number).ptr};
  }

 private:
  char bytes_[24];
};

}  // namespace offtrace::runtime
