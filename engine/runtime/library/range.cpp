// The builtin range(), over ints, floats or characters.
#include <cmath>

#include "engine/runtime/heap.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

constexpr double kMaxElements = 1 << 29;

struct Bound {
  Value number;                       // Undefined for a character that is not a digit
  std::optional<unsigned char> byte;  // if it can stand for a character
};

void require_finite(const BuiltinCall& call, std::size_t index, const Value& number) {
  if (std::isfinite(number.as_double())) return;
  call.reject(index, fmt::format("must be a finite number, {} provided",
                                 std::isnan(number.as_float()) ? "NAN" : "INF"));
}

std::string_view bound_name(std::size_t index) {
  return index == 0 ? "#1 ($start)" : "#2 ($end)";
}

Bound read_bound(const BuiltinCall& call, std::size_t index) {
  Bound bound{call[index]};
  if (call[index].is(Type::String)) {
    const std::string_view text = call[index].text();
    if (text.empty()) {
      call.warn(fmt::format("Argument {} must not be empty, casted to 0", bound_name(index)));
      return {Value::integer(0)};
    }
    bound.number = parse_numeric(text);
    if (text.size() == 1 || !bound.number.is_defined()) bound.byte = text[0];
    if (text.size() > 1 && bound.byte) {
      call.warn(fmt::format("Argument {} must be a single byte, subsequent bytes are ignored",
                            bound_name(index)));
    }
  }
  if (bound.number.is_defined()) require_finite(call, index, bound.number);
  return bound;
}

// Positive, and an int if it has no fraction.
Value read_step(const BuiltinCall& call) {
  if (!call.has(2)) return Value::integer(1);
  require_finite(call, 2, call[2]);
  const double size = std::fabs(call[2].as_double());
  if (size == 0) call.reject(2, "cannot be 0");
  if (!fits_int(size) && call[2].is(Type::Int)) call.refuse_with("a step this large");
  if (call[2].is(Type::Int)) return Value::integer(std::abs(call[2].as_int()));
  return fits_int(size) && std::trunc(size) == size ? Value::integer(wrap_to_int(size))
                                                    : Value::number(size);
}

void check_step(const BuiltinCall& call, bool rises, bool overshoots, double steps) {
  if (rises && call.has(2) && call[2].as_double() < 0) {
    call.reject(2, "must be greater than 0 for increasing ranges");
  }
  if (overshoots) {
    call.reject(
        2, "must be less than the range spanned by argument #1 ($start) and argument #2 ($end)");
  }
  if (steps > kMaxElements) call.refuse_with("so many elements");
}

Value int_range(const BuiltinCall& call, std::int64_t start, std::int64_t end, std::uint64_t step,
                bool as_bytes) {
  const bool rises = start < end;
  const std::uint64_t distance =
      static_cast<std::uint64_t>(std::max(start, end)) - std::min(start, end);
  const std::uint64_t steps = distance / step;
  check_step(call, rises, distance != 0 && steps == 0, static_cast<double>(steps));
  call.context.charge_elements(steps + 1);
  return Array::generate(steps + 1, [=](std::uint64_t index) {
    const auto number =
        static_cast<std::int64_t>(rises ? start + index * step : start - index * step);
    return as_bytes ? Value::share(Heap::current().character(number)) : Value::integer(number);
  });
}

Value float_range(const BuiltinCall& call, double start, double end, double step) {
  const bool rises = start < end;
  const double distance = std::fabs(end - start);
  check_step(call, rises, distance != 0 && distance < step, distance / step);
  const auto count = static_cast<std::int64_t>(std::round(distance / step + 1));
  ArrayBuilder result(call.context);
  result.append(Value::number(start));
  for (std::int64_t index = 1; index < count; ++index) {
    const double number = start + static_cast<double>(rises ? index : -index) * step;
    if (rises ? number > end : number < end) break;
    result.append(Value::number(number));
  }
  return result.finish();
}

Value range(const BuiltinCall& call) {
  const Value step = read_step(call);
  Bound bounds[] = {read_bound(call, 0), read_bound(call, 1)};
  auto& [start, end] = bounds;
  const bool are_bytes = start.byte && end.byte;
  if (start.byte && end.byte && step.is(Type::Int)) {
    return int_range(call, *start.byte, *end.byte, step.as_int(), true);
  }
  if (are_bytes && !(start.number.is_defined() && end.number.is_defined())) {
    call.warn(
        "Argument #3 ($step) must be of type int when generating an array of characters, inputs "
        "converted to 0");
  }
  for (std::size_t index = 0; index < 2; ++index) {
    if (bounds[index].number.is_defined()) continue;
    bounds[index].number = Value::integer(0);
    if (are_bytes) continue;
    call.warn(
        fmt::format("Argument {0} must be a single byte string if argument {1} is a single byte "
                    "string, argument {1} converted to 0",
                    bound_name(1 - index), bound_name(index)));
  }
  if (start.number.is(Type::Int) && end.number.is(Type::Int) && step.is(Type::Int)) {
    return int_range(call, start.number.as_int(), end.number.as_int(), step.as_int(), false);
  }
  return float_range(call, start.number.as_double(), end.number.as_double(), step.as_double());
}

constexpr Row kRangeRows[] = {
    {"range(string|int|float $start, string|int|float $end, int|float $step = 1)", range},
};

}  // namespace

Table range_functions() {
  return kRangeRows;
}

}  // namespace offtrace::runtime::library
