// Mathematical builtins, and numbers written in other bases.
#include <charconv>
#include <cmath>
#include <numbers>

#include "engine/runtime/library/table.h"
#include "engine/runtime/operators.h"

namespace offtrace::runtime::library {
namespace {

template <double (*kFunction)(double)>
Value unary(const BuiltinCall& call) {
  return Value::number(kFunction(call[0].as_double()));
}

template <double (*kFunction)(double, double)>
Value binary(const BuiltinCall& call) {
  return Value::number(kFunction(call[0].as_float(), call[1].as_float()));
}

template <int kCategory>
Value is_category(const BuiltinCall& call) {
  return Value::boolean(std::fpclassify(call[0].as_float()) == kCategory);
}

double to_radians(double degrees) {
  return degrees / 180 * std::numbers::pi;
}

double to_degrees(double radians) {
  return radians / std::numbers::pi * 180;
}

double divide(double dividend, double divisor) {
  return dividend / divisor;
}

Value abs(const BuiltinCall& call) {
  if (call[0].is(Type::Int) && call[0].as_int() != INT64_MIN) {
    return Value::integer(std::abs(call[0].as_int()));
  }
  return Value::number(std::fabs(call[0].as_double()));
}

Value intdiv(const BuiltinCall& call) {
  const std::int64_t dividend = call[0].as_int();
  const std::int64_t divisor = call[1].as_int();
  if (divisor == 0) call.context.raise("DivisionByZeroError", "Division by zero");
  if (divisor == -1 && dividend == INT64_MIN) {
    call.context.raise("ArithmeticError", "Division of PHP_INT_MIN by -1 is not an integer");
  }
  return Value::integer(dividend / divisor);
}

Value log(const BuiltinCall& call) {
  const double number = call[0].as_float();
  if (!call.has(1)) return Value::number(std::log(number));
  const double base = call[1].as_float();
  if (base == 2) return Value::number(std::log2(number));
  if (base == 10) return Value::number(std::log10(number));
  if (base == 1) return Value::number(NAN);
  if (base <= 0) call.reject(1, "must be greater than 0");
  return Value::number(std::log(number) / std::log(base));
}

template <int kBase>
Value to_base(const BuiltinCall& call) {
  char digits[64];
  const char* end = std::to_chars(digits, digits + sizeof digits, call[0].bits(), kBase).ptr;
  return Value::string(std::string_view(digits, end - digits));
}

// Goes on in floats once the number is too large for an int.
template <int kBase, char kPrefix>
Value from_base(const BuiltinCall& call) {
  constexpr std::string_view kSpace = " \t\n\r\v\f";
  std::string_view text = call[0].text();
  text = text.substr(0, text.find_last_not_of(kSpace) + 1);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  if (text.size() >= 2 && text[0] == '0' && to_lower(text[1]) == kPrefix) text.remove_prefix(2);
  Value number = Value::integer(0);
  bool is_valid = true;
  for (const char& byte : text) {
    unsigned digit = 0;
    if (std::from_chars(&byte, &byte + 1, digit, kBase).ec != std::errc()) {
      is_valid = false;
    } else if (number.is(Type::Int) && number.as_int() <= (INT64_MAX - digit) / kBase) {
      number = Value::integer(number.as_int() * kBase + digit);
    } else {
      number = Value::number(number.as_double() * kBase + digit);
    }
  }
  if (!is_valid) {
    call.context.deprecate(
        "Invalid characters passed for attempted conversion, these have been ignored");
  }
  return number;
}

constexpr Row kMathRows[] = {
    {"abs(int|float $num)", abs},
    {"floor(int|float $num)", unary<std::floor>},
    {"ceil(int|float $num)", unary<std::ceil>},
    {"intdiv(int $num1, int $num2)", intdiv},
    {"fmod(float $num1, float $num2)", binary<std::fmod>},
    {"fdiv(float $num1, float $num2)", binary<divide>},
    {"fpow(float $num, float $exponent)", binary<std::pow>},
    {"pow(mixed $num, mixed $exponent)",
     [](const BuiltinCall& call) {
       return operate(call.context, Operation::Power, call[0], call[1]);
     }},
    {"sqrt(float $num)", unary<std::sqrt>},
    {"hypot(float $x, float $y)", binary<std::hypot>},
    {"exp(float $num)", unary<std::exp>},
    {"expm1(float $num)", unary<std::expm1>},
    {"log(float $num, float $base = M_E)", log},
    {"log10(float $num)", unary<std::log10>},
    {"log1p(float $num)", unary<std::log1p>},
    {"sin(float $num)", unary<std::sin>},
    {"cos(float $num)", unary<std::cos>},
    {"tan(float $num)", unary<std::tan>},
    {"asin(float $num)", unary<std::asin>},
    {"acos(float $num)", unary<std::acos>},
    {"atan(float $num)", unary<std::atan>},
    {"atan2(float $y, float $x)", binary<std::atan2>},
    {"sinh(float $num)", unary<std::sinh>},
    {"cosh(float $num)", unary<std::cosh>},
    {"tanh(float $num)", unary<std::tanh>},
    {"deg2rad(float $num)", unary<to_radians>},
    {"rad2deg(float $num)", unary<to_degrees>},
    {"pi()", [](const BuiltinCall& /*call*/) { return Value::number(std::numbers::pi); }},
    {"is_nan(float $num)", is_category<FP_NAN>},
    {"is_infinite(float $num)", is_category<FP_INFINITE>},
    {"is_finite(float $num)",
     [](const BuiltinCall& call) { return Value::boolean(std::isfinite(call[0].as_float())); }},
    {"decbin(int $num)", to_base<2>},
    {"decoct(int $num)", to_base<8>},
    {"dechex(int $num)", to_base<16>},
    {"bindec(string $binary_string)", from_base<2, 'b'>},
    {"octdec(string $octal_string)", from_base<8, 'o'>},
    {"hexdec(string $hex_string)", from_base<16, 'x'>},
};

}  // namespace

Table math_functions() {
  return kMathRows;
}

}  // namespace offtrace::runtime::library
