// Builtins that count, search, total and compare arrays.
#include <cmath>

#include "engine/runtime/comparison.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/walk.h"
#include "engine/runtime/numbers.h"
#include "engine/runtime/operators.h"

namespace offtrace::runtime::library {
namespace {

std::size_t count_recursively(const BuiltinCall& call, Path& path, const Value& array) {
  if (path.contains(array)) {
    call.warn("Recursion detected");
    return 0;
  }
  const Path::Step step(call.context, path, array);
  std::size_t total = array.as_array()->size();
  for (const Member& member : members_of(call.context, array)) {
    if (member.value.is(Type::Array)) total += count_recursively(call, path, member.value);
  }
  return total;
}

Value count(const BuiltinCall& call) {
  const std::int64_t mode = call.integer_or(1, 0);
  if (mode != 0 && mode != 1) call.reject(1, "must be either COUNT_NORMAL or COUNT_RECURSIVE");
  if (call[0].is(Type::Array)) {
    Path path;
    return size_value(mode == 0 ? call.array(0).size() : count_recursively(call, path, call[0]));
  }
  if (!call[0].is(Type::Object) || !call[0].as_object()->cls->is_a("Countable")) {
    call.reject_type(0, "Countable|array");
  }
  const Callable& method = *call[0].as_object()->cls->find_method("count");
  return Value::integer(
      to_int(call.context, call.context.call_method(call[0], method, {}).deref()));
}

[[gnu::always_inline]] inline bool matches(Context& context, const Value& wanted,
                                           const Value& candidate, bool strict) {
  if (wanted.is(Type::Int) && candidate.is(Type::Int)) return wanted.bits() == candidate.bits();
  if (strict && wanted.is(Type::String) && candidate.is(Type::String))
    return wanted.as_string()->equals(*candidate.as_string());
  if (strict) return identical(context, wanted, candidate);
  // A copy keeps the candidate alive, should __toString() assign to the reference that holds it.
  return compare(context, wanted, Value(candidate)) == 0;
}

// Of the first entry that matches, or the end.
[[gnu::always_inline]] inline Array::Position position_of_match(const BuiltinCall& call) {
  const Array& array = call.array(1);
  const Value& wanted = call[0];
  const bool strict = call.flag(2);
  call.context.charge_elements(array.size());
  const Array::Position end = array.end_position();
  for (Array::Position at = 0; at < end; ++at) {
    const Value& value = array.value_at(at);
    if (value.is_defined() && matches(call.context, wanted, value.deref(), strict)) return at;
  }
  return end;
}

Value array_search(const BuiltinCall& call) {
  const Array::Position found = position_of_match(call);
  return found < call.array(1).end_position() ? call.array(1).key_at(found).to_value() : failure();
}

Value in_array(const BuiltinCall& call) {
  return Value::boolean(position_of_match(call) < call.array(1).end_position());
}

Value array_keys(const BuiltinCall& call) {
  call.context.charge_elements(call.array(0).size());
  ArrayBuilder result(call.context, call.has(1) ? 0 : call.array(0).size());
  for (const Array::Entry entry : call.array(0)) {
    if (!call.has(1) || matches(call.context, call[1], entry.value.deref(), call.flag(2))) {
      result.append(entry.key.to_value());
    }
  }
  return result.finish();
}

Value array_key_exists(const BuiltinCall& call) {
  Value key = call[0];
  if (key.type() >= Type::Array) {
    call.context.type_error("Cannot access offset of type {} on array", type_name(key));
  }
  if (key.is(Type::Null)) {
    call.context.deprecate(
        "Using null as the key parameter for array_key_exists() is deprecated, use an empty string "
        "instead");
    key = Value::string("");
  }
  if (key.is(Type::Float)) key = Value::integer(to_int_implicitly(call.context, key.as_float()));
  if (key.is(Type::Bool)) key = Value::integer(key.as_int());
  return Value::boolean(call.array(1).find(Key::of(key)) != nullptr);
}

template <bool kLast, bool kKey>
Value outermost(const BuiltinCall& call) {
  const Array& array = call.array(0);
  if (array.size() == 0) return Value::null();
  const Array::Position position =
      kLast ? array.previous(array.end_position()) : array.skip_gaps(0);
  return kKey ? array.key_at(position).to_value() : array.value_at(position).deref();
}

template <Operation kOperation>
Value total(const BuiltinCall& call) {
  constexpr bool kAdds = kOperation == Operation::Add;
  Value result = Value::integer(kAdds ? 0 : 1);
  call.context.charge_elements(call.array(0).size());
  for (const Array::Entry entry : call.array(0)) {
    const Value value = entry.value.deref();
    if (value.is_number()) {
      result = operate_on_numbers(kOperation, result, value);
    } else if (value.type() >= Type::Array ||
               (value.is(Type::String) &&
                !parse_numeric_prefix(value.text()).number.is_defined())) {
      call.warn(fmt::format("{} is not supported on type {}", kAdds ? "Addition" : "Multiplication",
                            type_name(value)));
      if (value.is(Type::String))
        result = operate_on_numbers(kOperation, result, Value::integer(0));
    } else {
      result = operate(call.context, kOperation, result, value);
    }
  }
  return result;
}

// PHP has three versions of min and max, which differ on ties and on values that have no order.
template <bool kGreatest>
Value extreme(const BuiltinCall& call) {
  Context& context = call.context;
  if (call.arguments.size() == 2 && call.is_direct) {
    if (kGreatest && call[0].is_number() && call[1].is_number())
      return call[compare(context, call[1], call[0]) > 0 ? 1 : 0];  // the second, if either is NAN
    return call[(compare(context, call[0], call[1]) < 0) == kGreatest ? 1 : 0];
  }
  if (call.arguments.size() == 1) {
    if (!call[0].is(Type::Array)) call.reject_type(0, "array");
    if (call.array(0).size() == 0) call.reject(0, "must contain at least one element");
    Value best;
    context.charge_elements(call.array(0).size());
    for (const Array::Entry entry : call.array(0)) {
      const Value value = entry.value.deref();
      if (!best.is_defined() || compare(context, best, value) == (kGreatest ? -1 : 1)) best = value;
    }
    return best;
  }
  const Value* best = call.arguments.data();
  bool only_numbers = best->is_number();
  for (const Value& value : call.arguments.subspan(1)) {
    only_numbers = only_numbers && value.is_number();
    const bool wins = kGreatest && only_numbers
                          ? compare(context, *best, value) < 0
                          : compare(context, value, *best) == (kGreatest ? 1 : -1);
    if (wins) best = &value;
  }
  return *best;
}

Value array_unique(const BuiltinCall& call) {
  constexpr std::int64_t kSortString = 2;
  if (call.array(0).size() <= 1) return call[0];
  if (call.integer_or(1, kSortString) != kSortString) call.refuse_with("these flags");
  call.context.charge_elements(call.array(0).size());
  const Value seen = Value::empty_array();
  ArrayBuilder result(call.context);
  for (const Array::Entry entry : call.array(0)) {
    const Value text = to_string(call.context, Value(entry.value.deref()));
    if (!std::exchange(seen.as_array()->at(Key::of(text)), text).is_set()) result.keep(entry);
  }
  return result.finish();
}

// The values of an array as the keys of another. PHP converts them to strings a number of times
// that depends on the algorithm, so those whose conversion can be seen are refused.
Value set_of_values(const BuiltinCall& call, const Array& array) {
  ArrayBuilder set(call.context);
  for (const Array::Entry entry : array) {
    const Value& value = entry.value.deref();
    if (value.type() >= Type::Array || (value.is(Type::Float) && std::isnan(value.as_float()))) {
      call.refuse_with("arrays, objects or NAN among the values");
    }
    set.set(Key::of(to_string(call.context, value)), Value::null());
  }
  return set.finish();
}

// Keeps the entries of the first array that are in all of the others, or in none.
template <bool kInAll, bool kByKey>
Value filter_by_others(const BuiltinCall& call) {
  std::vector<Value> sets;
  for (const Value& array : call.arguments) {
    if (!array.is(Type::Array)) call.reject_type(sets.size(), "array");
    sets.push_back(kByKey ? array : set_of_values(call, *array.as_array()));
  }
  const auto is_empty = [](const Value& set) { return set.as_array()->size() == 0; };
  if (!kInAll && !kByKey && std::all_of(sets.begin() + 1, sets.end(), is_empty)) return call[0];
  call.context.charge_elements(call.array(0).size() * sets.size());
  ArrayBuilder result(call.context);
  for (const Array::Entry entry : call.array(0)) {
    const Value key = kByKey ? entry.key.to_value() : to_string(call.context, entry.value.deref());
    const auto agrees = [&](const Value& set) {
      return (set.as_array()->find(Key::of(key)) != nullptr) == kInAll;
    };
    if (std::all_of(sets.begin() + 1, sets.end(), agrees)) result.keep(entry);
  }
  return result.finish();
}

constexpr Row kArrayQueryRows[] = {
    {"count($value, int $mode = COUNT_NORMAL)", count},
    {"sizeof($value, int $mode = COUNT_NORMAL)", count},
    {"array_search(mixed $needle, array $haystack, bool $strict = false)", array_search},
    {"in_array(mixed $needle, array $haystack, bool $strict = false)", in_array},
    {"array_keys(array $array, mixed $filter_value = ?, bool $strict = false)", array_keys},
    {"array_key_exists($key, array $array)", array_key_exists},
    {"array_key_first(array $array)", outermost<false, true>},
    {"array_key_last(array $array)", outermost<true, true>},
    {"array_first(array $array)", outermost<false, false>},
    {"array_last(array $array)", outermost<true, false>},
    {"array_is_list(array $array)",
     [](const BuiltinCall& call) { return Value::boolean(call.array(0).is_list()); }},
    {"array_sum(array $array)", total<Operation::Add>},
    {"array_product(array $array)", total<Operation::Multiply>},
    {"min(mixed $value, mixed ...$values)", extreme<false>},
    {"max(mixed $value, mixed ...$values)", extreme<true>},
    {"array_unique(array $array, int $flags = SORT_STRING)", array_unique},
    {"array_diff(array $array, array ...$arrays)", filter_by_others<false, false>},
    {"array_diff_key(array $array, array ...$arrays)", filter_by_others<false, true>},
    {"array_intersect($array, ...$arrays)", filter_by_others<true, false>},
    {"array_intersect_key(array $array, array ...$arrays)", filter_by_others<true, true>},
};

}  // namespace

Table array_query_functions() {
  return kArrayQueryRows;
}

}  // namespace offtrace::runtime::library
