#include "engine/runtime/numbers.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

namespace offtrace::runtime {
namespace {

std::size_t skip_white_space(std::string_view text, std::size_t at) {
  while (at < text.size() && (text[at] == ' ' || (text[at] >= '\t' && text[at] <= '\r'))) ++at;
  return at;
}

std::size_t skip_digits(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] >= '0' && text[at] <= '9') ++at;
  return at;
}

std::size_t skip_sign(std::string_view text, std::size_t at) {
  return at < text.size() && (text[at] == '+' || text[at] == '-') ? at + 1 : at;
}

}  // namespace

NumericPrefix parse_numeric_prefix(std::string_view text) {
  text.remove_prefix(skip_white_space(text, 0));
  const std::size_t digits = skip_sign(text, 0);
  const std::size_t integer_end = skip_digits(text, digits);
  std::size_t end = integer_end;
  if (end < text.size() && text[end] == '.') {
    const std::size_t fraction_end = skip_digits(text, end + 1);
    if (end > digits || fraction_end > end + 1) end = fraction_end;
  }
  if (end == digits) return {};
  if (end < text.size() && (text[end] == 'e' || text[end] == 'E')) {
    const std::size_t exponent = skip_sign(text, end + 1);
    if (skip_digits(text, exponent) > exponent) end = skip_digits(text, exponent);
  }

  NumericPrefix result;
  result.is_whole = skip_white_space(text, end) == text.size();
  if (end == integer_end) {
    std::int64_t integer = 0;
    const char* start = text.data() + (text[0] == '+' ? 1 : 0);
    if (std::from_chars(start, text.data() + end, integer).ec == std::errc()) {
      result.number = Value::integer(integer);
      return result;
    }
    result.overflowed = true;
  }
  result.number = Value::number(std::strtod(std::string(text.substr(0, end)).c_str(), nullptr));
  return result;
}

Value parse_numeric(std::string_view text) {
  NumericPrefix prefix = parse_numeric_prefix(text);
  return prefix.is_whole ? std::move(prefix.number) : Value();
}

std::string format_float(double value, int precision) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INF" : "INF";

  // Get the digits in the form d.ddde+xx, then lay them out PHP's way.
  char buffer[96];
  char* const limit = buffer + sizeof buffer;
  const double magnitude = std::fabs(value);
  const auto format = std::chars_format::scientific;
  const char* end = precision == kShortestPrecision
                        ? std::to_chars(buffer, limit, magnitude, format).ptr
                        : std::to_chars(buffer, limit, magnitude, format, precision - 1).ptr;
  const std::string_view scientific(buffer, end - buffer);
  const std::size_t marker = scientific.find('e');
  int exponent = 0;
  std::from_chars(buffer + marker + (scientific[marker + 1] == '+' ? 2 : 1), end, exponent);
  std::string digits(scientific.substr(0, marker));
  if (digits.size() > 1) digits.erase(1, 1);
  while (digits.size() > 1 && digits.back() == '0') digits.pop_back();

  const std::string sign = std::signbit(value) ? "-" : "";
  if (exponent < -4 || exponent >= (precision == kShortestPrecision ? 17 : precision)) {
    return fmt::format("{}{}.{}E{:+}", sign, digits[0], digits.size() > 1 ? digits.substr(1) : "0",
                       exponent);
  }
  if (exponent < 0) return sign + "0." + std::string(-exponent - 1, '0') + digits;
  const std::size_t whole = exponent + 1;
  if (digits.size() <= whole) return sign + digits.append(whole - digits.size(), '0');
  return sign + digits.insert(whole, ".");
}

std::string with_fraction(std::string text) {
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

std::int64_t wrap_to_int(double value) {
  if (fits_int(value)) return static_cast<std::int64_t>(value);
  if (!std::isfinite(value)) return 0;
  const auto low_bits = static_cast<std::uint64_t>(std::fmod(std::fabs(value), 0x1p64));
  return static_cast<std::int64_t>(value < 0 ? 0 - low_bits : low_bits);
}

std::int64_t clamp_to_int(double value) {
  if (fits_int(value)) return static_cast<std::int64_t>(value);
  if (!std::isfinite(value)) return 0;
  return value < 0 ? INT64_MIN : INT64_MAX;
}

}  // namespace offtrace::runtime
