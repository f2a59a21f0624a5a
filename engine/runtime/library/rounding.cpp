// round and number_format.
#include <climits>
#include <cmath>
#include <limits>

#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

// The values of PHP_ROUND_HALF_*.
enum class Half : std::uint8_t { Up = 1, Down, Even, Odd };

constexpr int kLastExactPowerOfTen = 22;

bool tie_goes_up(Half half, double whole) {
  if (half == Half::Up || half == Half::Down) return half == Half::Up;
  return (std::fmod(whole, 2) != 0) == (half == Half::Even);
}

// A float counts as a tie if it is the nearest float to one, so 0.285 rounds up to 0.29.
double round_to(double value, int places, Half half) {
  if (!std::isfinite(value) || value == 0) return value;
  const double scale = places == 0 ? 1 : std::pow(10.0, std::abs(places));
  const auto unscaled = [&](double scaled) { return places > 0 ? scaled / scale : scaled * scale; };
  const double magnitude = std::fabs(value);
  double whole = std::floor(places > 0 ? magnitude * scale : magnitude / scale);
  if (unscaled(whole + 1) == magnitude) ++whole;
  if (whole >= 1e16) return value;  // it has no digits there
  const double tie = unscaled(whole + 0.5);
  if (magnitude > tie || (magnitude == tie && tie_goes_up(half, whole))) ++whole;
  const double rounded = std::abs(places) <= kLastExactPowerOfTen
                             ? unscaled(whole)
                             : std::strtod(fmt::format("{:f}e{}", whole, -places).c_str(), nullptr);
  return std::isfinite(rounded) ? std::copysign(rounded, value) : value;
}

int places_argument(const BuiltinCall& call) {
  return static_cast<int>(std::clamp<std::int64_t>(call.integer_or(1, 0), -INT_MAX, INT_MAX));
}

Value round(const BuiltinCall& call) {
  const std::int64_t mode = call.integer_or(2, 1);
  if (mode < 1 || mode > 4) call.refuse_with("this mode");
  const int places = places_argument(call);
  if (call[0].is(Type::Int) && places >= 0) return Value::number(call[0].as_double());
  if (places < -std::numeric_limits<double>::max_exponent10) call.refuse_with("so few places");
  return Value::number(round_to(call[0].as_double(), places, static_cast<Half>(mode)));
}

// The digits of an int's magnitude, rounded exactly if `places` is negative.
std::string integer_digits(std::int64_t number, int places) {
  const std::uint64_t magnitude = number < 0 ? 0 - static_cast<std::uint64_t>(number) : number;
  if (places < -19) return "0";
  std::uint64_t unit = 1;
  for (int place = places; place < 0; ++place) unit *= 10;
  const std::uint64_t rest = magnitude % unit;
  return std::to_string(magnitude - rest + (rest * 2 >= unit ? unit : 0));
}

Value number_format(const BuiltinCall& call) {
  constexpr int kMostDecimals = 300;
  const int places = places_argument(call);
  if (places > kMostDecimals) call.refuse_with("so many decimals");
  const int decimals = std::max(places, 0);
  const double number = call[0].as_double();
  std::string digits;
  if (call[0].is(Type::Int) || (std::fabs(number) >= 0x1p52 && fits_int(number))) {
    digits = integer_digits(call[0].is(Type::Int) ? call[0].as_int() : wrap_to_int(number), places);
    digits += '.' + std::string(decimals, '0');
  } else if (std::isfinite(number)) {
    digits = fmt::format("{:#.{}f}", std::fabs(round_to(number, places, Half::Up)), decimals);
  } else {
    return Value::string(std::isnan(number) ? "nan" : "inf");
  }
  TextBuilder out(call.context);
  if (number < 0 && digits.find_first_not_of("0.") != std::string::npos) out << '-';
  const std::size_t point = digits.find('.');
  for (std::size_t at = 0; at < point; ++at) {
    if (at > 0 && (point - at) % 3 == 0) out << call.text_or(3, ",");
    out << digits[at];
  }
  if (decimals > 0) out << call.text_or(2, ".") << digits.substr(point + 1);
  return out.value();
}

constexpr Row kRoundingRows[] = {
    {"round(int|float $num, int $precision = 0, RoundingMode|int $mode = ?)", round},
    {"number_format(int|float $num, int $decimals = 0, ?string $decimal_separator = ?, "
     "?string $thousands_separator = ?)",
     number_format},
};

}  // namespace

Table rounding_functions() {
  return kRoundingRows;
}

}  // namespace offtrace::runtime::library
