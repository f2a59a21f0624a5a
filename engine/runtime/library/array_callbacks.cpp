// Builtins that call a function for each entry of an array.
//
// An array that is an argument by value cannot change meanwhile, since the call holds it.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/invoker.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

// Shorter arrays are padded with nulls. With no callback, each result is the row itself.
Value map_rows(const BuiltinCall& call) {
  const std::span<Value> arrays = call.arguments.subspan(1);
  std::vector<Array::Iterator> columns;
  std::uint32_t rows = 0;
  for (const Value& array : arrays) {
    columns.push_back(array.as_array()->begin());
    rows = std::max(rows, array.as_array()->size());
  }
  ArrayBuilder result(call.context);
  for (std::uint32_t index = 0; index < rows; ++index) {
    std::vector<Value> row(arrays.size(), Value::null());
    for (std::size_t column = 0; column < arrays.size(); ++column) {
      if (index >= arrays[column].as_array()->size()) continue;
      row[column] = (*columns[column]).value;
      ++columns[column];
    }
    if (call.is_set(0)) {
      result.append(call.context.call(call[0], row));
      continue;
    }
    ArrayBuilder zipped(call.context);
    for (Value& value : row) zipped.append(std::move(value));
    result.append(zipped.finish());
  }
  return result.finish();
}

Value array_map(const BuiltinCall& call) {
  if (call.has(2)) return map_rows(call);
  if (!call.is_set(0)) return call[1];
  const Array& array = call.array(1);
  ArrayBuilder result(call.context, array.packed_values().size());
  const Invoker map(call, 0, 1);
  if (array.is_packed()) {
    for (const Value& value : array.packed_values()) result.append(map(value));
  } else {
    for (const Array::Entry entry : array) result.set(entry.key, map(entry.value));
  }
  return result.finish();
}

Value array_filter(const BuiltinCall& call) {
  constexpr std::int64_t kUseBoth = 1;
  constexpr std::int64_t kUseKey = 2;
  const std::int64_t mode = call.integer_or(2, 0);
  if (mode != 0 && mode != kUseBoth && mode != kUseKey) call.refuse_with("this mode");
  call.context.charge_elements(call.array(0).size());
  ArrayBuilder result(call.context);
  if (!call.is_set(1)) {
    for (const Array::Entry entry : call.array(0)) {
      if (to_bool(call.context, Value(entry.value.deref()))) result.keep(entry);
    }
    return result.finish();
  }
  const Invoker test(call, 1, mode == kUseBoth ? 2 : 1);
  for (const Array::Entry entry : call.array(0)) {
    const auto ask = [&] {
      if (mode == 0) return test(entry.value);
      return mode == kUseKey ? test(entry.key.to_value()) : test(entry.value, entry.key.to_value());
    };
    const Value verdict = ask();
    if (verdict.is(Type::Bool) ? verdict.as_bool() : to_bool(call.context, verdict))
      result.keep(entry);
  }
  return result.finish();
}

Value array_reduce(const BuiltinCall& call) {
  Value carry = call.has(2) ? call[2] : Value::null();
  const Invoker combine(call, 1, 2);
  for (const Array::Entry entry : call.array(0)) carry = combine(std::move(carry), entry.value);
  return carry;
}

// The first entry on which the callback's verdict is the one wanted.
std::optional<Array::Entry> find_entry(const BuiltinCall& call, bool wanted) {
  const Invoker test(call, 1, 2);
  for (const Array::Entry entry : call.array(0)) {
    if (to_bool(call.context, test(entry.value, entry.key.to_value())) == wanted) return entry;
  }
  return std::nullopt;
}

template <bool kKey>
Value array_find(const BuiltinCall& call) {
  const std::optional<Array::Entry> found = find_entry(call, true);
  if (!found) return Value::null();
  return kKey ? found->key.to_value() : found->value.deref();
}

Value array_walk(const BuiltinCall& call) {
  const Array* const walked = &call[0].mutable_array();
  const Array::Position end = walked->end_position();
  const std::uint32_t size = walked->size();
  for (Array::Position at = walked->skip_gaps(0); at < end; at = walked->skip_gaps(at + 1)) {
    walked->value_at(at).make_reference();
    const Value arguments[] = {walked->value_at(at), walked->key_at(at).to_value(),
                               call.has(2) ? call[2] : Value()};
    call.context.call(call[1], std::span(arguments).first(call.arguments.size()));
    if (!call[0].is(Type::Array) || call[0].as_array() != walked || walked->count > 1 ||
        walked->end_position() != end || walked->size() != size) {
      call.refuse_with("a callback that changes or copies the array");
    }
  }
  return Value::boolean(true);
}

constexpr Row kArrayCallbackRows[] = {
    {"array_map(?callable $callback, array $array, array ...$arrays)", array_map},
    {"array_filter(array $array, ?callable $callback = null, int $mode = 0)", array_filter},
    {"array_reduce(array $array, callable $callback, mixed $initial = null)", array_reduce},
    {"array_find(array $array, callable $callback)", array_find<false>},
    {"array_find_key(array $array, callable $callback)", array_find<true>},
    {"array_any(array $array, callable $callback)",
     [](const BuiltinCall& call) { return Value::boolean(find_entry(call, true).has_value()); }},
    {"array_all(array $array, callable $callback)",
     [](const BuiltinCall& call) { return Value::boolean(!find_entry(call, false).has_value()); }},
    {"array_walk(array &$array, callable $callback, mixed $arg = ?)", array_walk},
};

}  // namespace

Table array_callback_functions() {
  return kArrayCallbackRows;
}

}  // namespace offtrace::runtime::library
