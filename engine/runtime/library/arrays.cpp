// Builtins that make a new array from the entries of others.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/slice.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/walk.h"

namespace offtrace::runtime::library {
namespace {

constexpr std::int64_t kMaxArraySize = 1 << 30;

// Like PHP's, this and array_merge share a list that they would not change. A loop by reference
// can tell.
Value array_values(const BuiltinCall& call) {
  if (call.array(0).is_packed()) return call[0];
  ArrayBuilder result(call.context, call.array(0).size());
  for (const Array::Entry entry : call.array(0)) result.append(entry.value.for_copy());
  return result.finish();
}

Value join_lists(const BuiltinCall& call) {
  std::uint64_t size = 0;
  for (const Value& list : call.arguments) size += list.as_array()->size();
  call.context.charge_elements(size);
  Heap::current().require_room(size * sizeof(Value));
  Array* const joined = Array::make(size);
  for (const Value& list : call.arguments) joined->append_in_room(list.as_array()->packed_values());
  return Value::adopt(joined);
}

Value array_merge(const BuiltinCall& call) {
  for (std::size_t index = 0; index < 2 && call.arguments.size() == 2; ++index) {
    if (call.array(index).is_packed() && call.array(1 - index).size() == 0) return call[index];
  }
  const auto is_packed = [](const Value& array) { return array.as_array()->is_packed(); };
  if (std::ranges::all_of(call.arguments, is_packed)) return join_lists(call);
  ArrayBuilder result(call.context);
  for (const Value& array : call.arguments) {
    for (const Array::Entry entry : *array.as_array()) result.renumber(entry);
  }
  return result.finish();
}

Value array_replace(const BuiltinCall& call) {
  Value result = call.array(0).copy();
  for (const Value& array : call.arguments) call.context.charge_elements(array.as_array()->size());
  for (const Value& array : call.arguments.subspan(1)) {
    for (const Array::Entry entry : *array.as_array()) {
      result.as_array()->set(entry.key, entry.value.for_copy());
    }
  }
  return result;
}

Value array_slice(const BuiltinCall& call) {
  const Slice slice =
      slice_of(call.array(0).size(), call[1].as_int(), call.integer_or(2, kToTheEnd));
  if (call.array(0).is_packed() && !call.flag(3)) {
    const Value* first = call.array(0).packed_values().data() + slice.start;
    call.context.charge_elements(slice.length);
    return Array::generate(
        slice.length, [=](std::uint32_t index) -> const Value& { return first[index].for_copy(); });
  }
  call.context.charge_elements(slice.start);
  ArrayBuilder result(call.context);
  std::size_t index = 0;
  for (const Array::Entry entry : call.array(0)) {
    if (index == slice.end()) break;
    if (index++ < slice.start) continue;
    call.flag(3) ? result.keep(entry) : result.renumber(entry);
  }
  return result.finish();
}

Value array_reverse(const BuiltinCall& call) {
  const Array& array = call.array(0);
  ArrayBuilder result(call.context, call.flag(1) ? 0 : array.packed_values().size());
  for (Array::Position position = array.end_position(); position-- > 0;) {
    const Array::Entry entry{array.key_at(position), array.value_at(position)};
    if (entry.value.is_defined()) call.flag(1) ? result.keep(entry) : result.renumber(entry);
  }
  return result.finish();
}

Value array_chunk(const BuiltinCall& call) {
  if (call[1].as_int() < 1) call.reject(1, "must be greater than 0");
  ArrayBuilder result(call.context);
  call.context.charge_elements(call.array(0).size());
  Array* chunk = nullptr;
  for (const Array::Entry entry : call.array(0)) {
    if (chunk == nullptr || chunk->size() == call[1].as_int()) {
      result.append(Value::adopt(chunk = Array::make()));
    }
    chunk->set(call.flag(2) ? entry.key : Key(chunk->size()), entry.value.for_copy());
  }
  return result.finish();
}

Value array_pad(const BuiltinCall& call) {
  const std::int64_t length = call[1].as_int();
  if (length < -kMaxArraySize || length > kMaxArraySize) {
    call.reject(1, "must not exceed the maximum allowed array size");
  }
  const std::int64_t missing = std::abs(length) - call.array(0).size();
  if (missing <= 0) return call[0];
  ArrayBuilder result(call.context);
  const auto pad = [&] {
    for (std::int64_t added = 0; added < missing; ++added) result.append(call[2]);
  };
  if (length < 0) pad();
  for (const Array::Entry entry : call.array(0)) result.renumber(entry);
  if (length > 0) pad();
  return result.finish();
}

Value array_fill(const BuiltinCall& call) {
  const std::int64_t count = call[1].as_int();
  if (count < 0) call.reject(1, "must be greater than or equal to 0");
  if (count >= kMaxArraySize) call.reject(1, "is too large");
  if (call[0].as_int() == 0) {
    call.context.charge_elements(count);
    return Array::generate(count,
                           [value = call[2]](std::uint32_t) -> const Value& { return value; });
  }
  ArrayBuilder result(call.context);
  if (count > 0) result.set(call[0].as_int(), call[2]);
  for (std::int64_t added = 1; added < count; ++added) result.append(call[2]);
  return result.finish();
}

// Whatever is not an int becomes a key by way of a string.
void set_by_name(Context& context, ArrayBuilder& result, const Value& name, const Value& value) {
  if (name.is_int_or_string()) return result.set(Key::of(name), value);
  result.set(Key::of(to_string(context, name)), value);
}

Value array_fill_keys(const BuiltinCall& call) {
  ArrayBuilder result(call.context);
  for (const Array::Entry entry : call.array(0))
    set_by_name(call.context, result, Value(entry.value.deref()), call[1]);
  return result.finish();
}

Value array_combine(const BuiltinCall& call) {
  if (call.array(0).size() != call.array(1).size()) {
    call.reject(0, "and argument #2 ($values) must have the same number of elements");
  }
  ArrayBuilder result(call.context);
  Array::Iterator values = call.array(1).begin();
  for (const Array::Entry entry : call.array(0)) {
    set_by_name(call.context, result, Value(entry.value.deref()),
                Value((*values).value.for_copy()));
    ++values;
  }
  return result.finish();
}

Value array_flip(const BuiltinCall& call) {
  ArrayBuilder result(call.context);
  for (const Member& member : members_of(call.context, call[0])) {
    if (member.value.is_int_or_string()) {
      result.set(Key::of(member.value), member.key);
    } else {
      call.warn("Can only flip string and integer values, entry skipped");
    }
  }
  return result.finish();
}

Value array_count_values(const BuiltinCall& call) {
  ArrayBuilder result(call.context);
  for (const Member& member : members_of(call.context, call[0])) {
    if (member.value.is_int_or_string()) {
      Value& count = result.array().at(Key::of(member.value));
      count = Value::integer(count.is_set() ? count.as_int() + 1 : 1);
    } else {
      call.warn("Can only count string and integer values, entry skipped");
    }
  }
  return result.finish();
}

Value array_column(const BuiltinCall& call) {
  ArrayBuilder result(call.context);
  for (const Member& row : members_of(call.context, call[0])) {
    if (row.value.is(Type::Object)) call.refuse_with("objects");
    const auto cell = [&](std::size_t argument) -> const Value* {
      if (!call.is_set(argument) || !row.value.is(Type::Array)) return nullptr;
      return row.value.as_array()->find(Key::of(call[argument]));
    };
    const Value* value = call.is_set(1) ? cell(1) : &row.value;
    if (value == nullptr) continue;
    if (const Value* key = cell(2)) {
      if (!key->deref().is_int_or_string()) call.refuse_with("a key that is no int or string");
      result.set(Key::of(key->deref()), value->deref());
    } else {
      result.append(value->deref());
    }
  }
  return result.finish();
}

constexpr Row kArrayRows[] = {
    {"array_values(array $array)", array_values},
    {"array_merge(array ...$arrays)", array_merge},
    {"array_replace(array $array, array ...$replacements)", array_replace},
    {"array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false)",
     array_slice},
    {"array_reverse(array $array, bool $preserve_keys = false)", array_reverse},
    {"array_chunk(array $array, int $length, bool $preserve_keys = false)", array_chunk},
    {"array_pad(array $array, int $length, mixed $value)", array_pad},
    {"array_fill(int $start_index, int $count, mixed $value)", array_fill},
    {"array_fill_keys(array $keys, mixed $value)", array_fill_keys},
    {"array_combine(array $keys, array $values)", array_combine},
    {"array_flip(array $array)", array_flip},
    {"array_count_values(array $array)", array_count_values},
    {"array_column(array $array, string|int|null $column_key, string|int|null $index_key = null)",
     array_column},
};

}  // namespace

Table array_functions() {
  return kArrayRows;
}

}  // namespace offtrace::runtime::library
