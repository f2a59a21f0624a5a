// Builtins that change an array in place, or move its internal cursor.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/slice.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

// The loops by reference that are going over the first argument.
std::vector<Context::Loop*> loops_over(const BuiltinCall& call) {
  std::vector<Context::Loop*> loops;
  if (call.array(0).iteration_mark() == 0) return loops;
  call.context.charge_elements(call.context.loops_by_reference.size());
  for (auto& [iterator, loop] : call.context.loops_by_reference) {
    if (loop.variable == call.arguments[0].as_reference() &&
        loop.mark == call.array(0).iteration_mark()) {
      loops.push_back(&loop);
    }
  }
  return loops;
}

// How many entries come before the position.
Array::Position index_at(const Array& array, Array::Position position) {
  Array::Position index = 0;
  for (auto at = array.skip_gaps(0); at < std::min(position, array.end_position()); ++index) {
    at = array.skip_gaps(at + 1);
  }
  return index;
}

Value array_push(const BuiltinCall& call) {
  Array& array = call.context.own_array(call[0]);
  for (const Value& value : call.arguments.subspan(1)) {
    if (!array.append(value)) {
      call.context.error("{}", kNoNextIndex);
    }
  }
  return size_value(array.size());
}

Value array_pop(const BuiltinCall& call) {
  if (call.array(0).size() == 0) return Value::null();
  Array& array = call.context.own_array(call[0]);
  array.set_cursor(0);
  Value last = array.pop();
  for (Context::Loop* loop : loops_over(call)) {
    loop->position = std::min(loop->position, array.end_position());
  }
  return last.deref();
}

// Puts `inserted` in the place of some entries, renumbers the rest, and returns those entries.
// `move_loop` turns the index that a loop was to go on at into its new one.
template <typename MoveLoop>
Value splice(const BuiltinCall& call, Slice cut, std::span<const Value> inserted,
             MoveLoop move_loop) {
  for (Context::Loop* loop : loops_over(call)) {
    loop->position = move_loop(std::size_t{index_at(call.array(0), loop->position)});
  }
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
  kept.array().set_iteration_mark(call.array(0).iteration_mark());
  call[0] = kept.finish();
  return removed.finish();
}

Value array_shift(const BuiltinCall& call) {
  if (call.array(0).size() == 0) return Value::null();
  if (call.array(0).is_packed() && call.array(0).iteration_mark() == 0) {
    call.context.charge_elements(call.array(0).size());
    Array& array = call[0].mutable_array();
    array.set_cursor(0);
    return array.shift().deref();
  }
  const auto move_loop = [](std::size_t index) { return index > 0 ? index - 1 : 0; };
  return splice(call, {0, 1}, {}, move_loop).as_array()->pop().deref();
}

Value array_unshift(const BuiltinCall& call) {
  const std::span<const Value> inserted = call.arguments.subspan(1);
  splice(call, {0, 0}, inserted, [&](std::size_t index) { return index + inserted.size(); });
  return size_value(call.array(0).size());
}

Value array_splice(const BuiltinCall& call) {
  std::vector<Value> inserted;
  if (call.has(3)) {
    const Value replacement = to_array(call.context, call[3]);
    for (const Array::Entry entry : *replacement.as_array()) inserted.push_back(entry.value);
  }
  if (!call[0].is(Type::Array)) call.refuse_with("an array that an error handler replaces");
  const std::size_t size = call.array(0).size();
  const Slice cut = slice_of(size, call[1].as_int(), call.integer_or(2, kToTheEnd));
  return splice(call, cut, inserted, [&](std::size_t index) {
    if (index < cut.start) return index;
    index = std::max(index, cut.end());
    // PHP meets a loop that it has moved forward again, and moves it as often as it does.
    const std::size_t removed = cut.end() - cut.start;
    while (index < size) {
      index = index + inserted.size() - removed;
      if (inserted.size() <= removed) break;
    }
    return index;
  });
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
  Array& array = call.context.own_array(call[0]);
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
