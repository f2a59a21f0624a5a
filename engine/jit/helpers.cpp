#include "engine/jit/helpers.h"

#include "engine/runtime/comparison.h"
#include "engine/runtime/heap.h"

namespace offtrace::jit {
namespace {

using runtime::Array;
using runtime::Key;
using runtime::Operation;
using runtime::String;
using runtime::Value;
using Word = std::uint64_t;

constexpr Memory kGrowth = kShapes | kCounts | kElements | tags_of(kElements);

// Runs `work` with the machine's step budget up to date, and gives 0 if it throws.
template <typename Work>
auto attempt(NativeState& state, Work work) noexcept {
  decltype(work()) result{};
  state.machine->steps_left = state.steps_left;
  try {
    result = work();
  } catch (runtime::Thrown& thrown) {
    state.failure->thrown = std::move(thrown.object);
  } catch (...) {
    state.failure->stop = std::current_exception();
  }
  state.steps_left = state.machine->steps_left;
  return result;
}

Key key_of(String* name) {
  const auto index = runtime::canonical_integer(name->view());
  return index ? Key(*index) : Key::named(name);
}

Value right_operand(Word bits, Word operands) {
  return Value::share((operands & kRightIsInt) != 0 ? Type::Int : Type::String, bits);
}

Word execute(NativeState& state, Value* frame, const bytecode::Instruction* instruction) {
  state.machine->cursor = {frame, instruction};
  const Word outcome =
      attempt(state, [&] { return state.machine->execute(*instruction) ? kExecuteJumped : 1; });
  if (outcome == 0) state.failure->cursor = state.machine->cursor;
  return outcome;
}

Value* find_index(NativeState&, const Array* array, std::int64_t index) {
  return array->find(index);
}

Value* find_name(NativeState&, const Array* array, String* name) {
  return array->find(key_of(name));
}

Value* add_index(NativeState& state, Array* array, std::int64_t index) {
  return attempt(state, [&] { return &array->at(index); });
}

Value* add_name(NativeState& state, Array* array, String* name) {
  return attempt(state, [&] { return &array->at(key_of(name)); });
}

Value* add_last(NativeState& state, Array* array) {
  return attempt(state, [&] {
    array->append(Value::null());
    return &array->value_at(array->size() - 1);
  });
}

String* character(NativeState&, Word byte) {
  return runtime::Heap::current().character(byte);
}

Word string_is_true(NativeState&, const String* string) {
  return string->length == 0 || string->view() == "0" ? 0 : 1;
}

Word strings_are_same(NativeState&, const String* left, const String* right) {
  return left == right || left->view() == right->view() ? 1 : 0;
}

std::int64_t order_strings(NativeState&, const String* left, const String* right) {
  return runtime::compare_strings(left->view(), right->view());
}

Word concatenate(NativeState& state, Word left, Word right, Word operands) {
  return attempt(state, [&] {
    const Type type = (operands & kLeftIsInt) != 0 ? Type::Int : Type::String;
    Value start =
        (operands & kLeftIsOwned) != 0 ? Value::adopt(type, left) : Value::share(type, left);
    return operate(*state.machine, Operation::Concat, std::move(start),
                   right_operand(right, operands))
        .leak();
  });
}

Word append_text(NativeState& state, Value* cell, Word right, Word operands) {
  return attempt(state, [&] {
    const Value tail = right_operand(right, operands);
    *cell = operate(*state.machine, Operation::Concat, std::move(*cell), tail);
    return cell->bits();
  });
}

Word instantiate(NativeState& state, const runtime::Class* cls) {
  return attempt(state, [&] { return runtime::Object::instantiate(*cls).leak(); });
}

}  // namespace

void touch_memory(std::uint32_t size, const char* address) {
  const volatile char* bytes = address;
  [[maybe_unused]] const char first = bytes[0];
  [[maybe_unused]] const char last = bytes[size - 1];
}

const HelperInfo& info_of(Helper helper) {
#define ROW(name, reads, writes) \
  HelperInfo{#name, reinterpret_cast<const void*>(&name), reads, writes},
  static const std::array kHelpers = {OFFTRACE_HELPERS(ROW)};
#undef ROW
  return kHelpers[static_cast<std::size_t>(helper)];
}

}  // namespace offtrace::jit
