// Builtins that change an array in place, or move its internal cursor.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/slice.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

Array& own_array(const BuiltinCall& call) {
  if (call[0].as_counted()->count > 1) call.context.charge_elements(call.array(0).size());
  return call[0].mutable_array();
}

Value array_push(const BuiltinCall& call) {
  Array& array = own_array(call);
  for (const Value& value : call.arguments.subspan(1)) {
    if (!array.append(value)) {
      call.context.error("Cannot add element to the array as the next element is already occupied");
    }
  }
  return size_value(array.size());
}

Value array_pop(const BuiltinCall& call) {
  if (call.array(0).size() == 0) return Value::null();
  Array& array = own_array(call);
  array.set_cursor(0);
  return array.pop().deref();
}

// Puts `inserted` in the place of some entries, renumbers the rest, and returns those entries.
Value splice(const BuiltinCall& call, Slice cut, std::span<const Value> inserted) {
  ArrayBuilder kept(call.context);
  ArrayBuilder removed(call.context);
  const auto insert = [&] {
    for (const Value& value : inserted) kept.append(value);
  };
  std::size_t index = 0;
  for (const Array::Entry entry : call.array(0)) {
    if (index == cut.start) insert();
    (index >= cut.start && index < cut.end() ? removed : kept).renumber(entry);
    ++index;
  }
  if (index == cut.start) insert();
  call[0] = kept.finish();
  return removed.finish();
}

Value array_shift(const BuiltinCall& call) {
  if (call.array(0).size() == 0) return Value::null();
  return splice(call, {0, 1}, {}).as_array()->pop().deref();
}

Value array_unshift(const BuiltinCall& call) {
  splice(call, {0, 0}, call.arguments.subspan(1));
  return size_value(call.array(0).size());
}

Value array_splice(const BuiltinCall& call) {
  std::vector<Value> inserted;
  if (call.has(3)) {
    const Value replacement = to_array(call.context, call[3]);
    for (const Array::Entry entry : *replacement.as_array()) inserted.push_back(entry.value);
  }
  if (!call[0].is(Type::Array)) call.refuse_with("an array that an error handler replaces");
  return splice(call,
                slice_of(call.array(0).size(), call[1].as_int(), call.integer_or(2, kToTheEnd)),
                inserted);
}

const Array& cursor_array(const BuiltinCall& call) {
  if (call[0].is(Type::Object)) call.refuse_with("an object");
  if (!call[0].is(Type::Array)) call.reject_type(0, "array");
  return call.array(0);
}

template <bool kKey>
Value at_cursor(const BuiltinCall& call) {
  const Array& array = cursor_array(call);
  if (array.cursor() >= array.end_position()) return kKey ? Value::null() : failure();
  return kKey ? array.key_at(array.cursor()).to_value() : array.value_at(array.cursor()).deref();
}

enum class Move : std::uint8_t { First, Last, Forward, Back };

template <Move kMove>
Value move_cursor(const BuiltinCall& call) {
  cursor_array(call);
  Array& array = own_array(call);
  if (kMove == Move::First) {
    array.set_cursor(0);
  } else if (kMove == Move::Last) {
    array.set_cursor(array.previous(array.end_position()));
  } else if (array.cursor() < array.end_position()) {
    array.set_cursor(kMove == Move::Forward ? array.cursor() + 1 : array.previous(array.cursor()));
  }
  return at_cursor<false>(call);
}

constexpr Row kArrayUpdateRows[] = {
    {"array_push(array &$array, mixed ...$values)", array_push},
    {"array_pop(array &$array)", array_pop},
    {"array_shift(array &$array)", array_shift},
    {"array_unshift(array &$array, mixed ...$values)", array_unshift},
    {"array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = [])",
     array_splice},
    {"current($array)", at_cursor<false>},
    {"key($array)", at_cursor<true>},
    {"reset(&$array)", move_cursor<Move::First>},
    {"end(&$array)", move_cursor<Move::Last>},
    {"next(&$array)", move_cursor<Move::Forward>},
    {"prev(&$array)", move_cursor<Move::Back>},
};

}  // namespace

Table array_update_functions() {
  return kArrayUpdateRows;
}

}  // namespace offtrace::runtime::library
