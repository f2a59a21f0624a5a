#include "engine/jit/helpers.h"

#include <cmath>

#include "engine/runtime/comparison.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/library/slice.h"

namespace offtrace::jit {
namespace {

using runtime::Array;
using runtime::Key;
using runtime::String;
using runtime::Value;
using Word = std::uint64_t;

constexpr Memory kGrowth = kShapes | kCounts | all_of(kElements);
constexpr Memory kReplacement = kPointers | kCounts;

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

Word operate_purely(NativeState& state, Value* frame, const bytecode::Instruction* instruction) {
  Value result = state.machine->operate_purely(frame, *instruction, state.steps_left);
  if (!result.is_defined()) return 0;
  for (const bytecode::Operand operand : {instruction->a, instruction->b}) {
    if (operand.is(bytecode::Operand::Kind::Temporary)) frame[operand.index()].clear();
  }
  frame[instruction->result.index()].initialize(std::move(result));
  return 1;
}

Word call_purely(NativeState& state, Value* frame, const bytecode::Instruction* call) {
  Value* const callee = frame + call->a.index();
  Value result = state.machine->call_purely(callee, *call, state.steps_left);
  if (!result.is_defined()) return 0;
  Value* const arguments = callee + bytecode::kHeaderSlots;
  interp::release_slots(arguments, arguments + call->extra);
  if (call->result.present()) frame[call->result.index()].initialize(std::move(result));
  return 1;
}

Word call_with_lent(NativeState& state, Value* result, const runtime::BuiltinCall* call) {
  return state.machine->run_lent_call(state.steps_left, result, *call);
}

Word enter(NativeState& state, Value* frame, const bytecode::Instruction* call) {
  return attempt(state, [&] { return state.machine->enter(frame, call->extra, call), 1; });
}

Value* find_index(NativeState&, const Array* array, std::int64_t index) {
  return array->find(index);
}

[[gnu::flatten]] Value* find_name(NativeState&, const Array* array, String* name) {
  return array->find(Key::of_text(name));
}

Value* add_index(NativeState& state, Array* array, std::int64_t index) {
  return attempt(state, [&] { return &array->add(index); });
}

Value* add_name(NativeState& state, Array* array, String* name) {
  return attempt(state, [&] { return &array->add(Key::of_text(name)); });
}

Value* add_last(NativeState& state, Array* array) {
  return attempt(state, [&] {
    array->append(Value::null());
    return &array->value_at(array->size() - 1);
  });
}

Word remove_index(NativeState& state, Array* array, std::int64_t index) {
  return attempt(state, [&] { return array->remove(index), 1; });
}

Word remove_name(NativeState& state, Array* array, String* name) {
  return attempt(state, [&] { return array->remove(Key::of_text(name)), 1; });
}

[[gnu::flatten]] Array* separate(NativeState& state, Value* cell) {
  return attempt(state, [&] { return &state.machine->own_array(*cell); });
}

Array* new_array(NativeState& state, Word capacity) {
  return attempt(state, [&] { return Array::make(capacity); });
}

Word copy_array(NativeState& state, const Array* array) {
  return attempt(state, [&] { return array->copy().leak(); });
}

Word skip_gaps(NativeState&, const Array* array, Word position) {
  return array->skip_gaps(position);
}

Word set_byte(NativeState&, String* string, Word index, Word byte) {
  string->set_byte(index, static_cast<char>(byte));
  return 1;
}

// Floats come and go as their bits.
Word apply(NativeState&, Word number, double (*function)(double)) {
  return std::bit_cast<Word>(function(std::bit_cast<double>(number)));
}

Word power(NativeState&, Word base, Word exponent) {
  return std::bit_cast<Word>(
      std::pow(std::bit_cast<double>(base), std::bit_cast<double>(exponent)));
}

Word string_is_true(NativeState&, const String* string) {
  return string->length == 0 || string->view() == "0" ? 0 : 1;
}

Word strings_are_same(NativeState&, const String* left, const String* right) {
  return left->equals(*right) ? 1 : 0;
}

std::int64_t order_strings(NativeState&, const String* left, const String* right) {
  return runtime::compare_strings(left->view(), right->view());
}

[[gnu::always_inline]] inline bool try_append(Word left, Word right) {
  return runtime::try_append_short(*reinterpret_cast<String*>(left),
                                   *reinterpret_cast<String*>(right));
}

// These two are out of line, so that the quick cases below have no registers to save.
[[gnu::noinline]] Word join(NativeState& state, Word left, Word right, Word operands) {
  return attempt(state, [&] {
    const Value tail = right_operand(right, operands);
    if ((operands & kLeftIsOwned) == 0) {
      const Type type = (operands & kLeftIsInt) != 0 ? Type::Int : Type::String;
      return join_text(*state.machine, Value::share(type, left), tail,
                       (operands & kResultWillGrow) != 0)
          .leak();
    }
    Value text = Value::adopt(Type::String, left);
    runtime::append_text(*state.machine, text, tail);
    return text.leak();
  });
}

[[gnu::noinline]] Word grow(NativeState& state, Value* cell, Word right, Word operands) {
  return attempt(state, [&] {
    runtime::append_text(*state.machine, *cell, right_operand(right, operands));
    return cell->bits();
  });
}

Word concatenate(NativeState& state, Word left, Word right, Word operands) {
  if (operands == kLeftIsOwned && try_append(left, right)) return left;
  return join(state, left, right, operands);
}

Word append_text(NativeState& state, Value* cell, Word right, Word operands) {
  if (operands == 0 && try_append(cell->bits(), right)) return cell->bits();
  return grow(state, cell, right, operands);
}

Word substring(NativeState& state, const String* string, std::int64_t offset, std::int64_t length) {
  return attempt(state, [&] {
    const std::string_view part = runtime::library::slice_of(string->view(), offset, length);
    state.machine->charge_bytes(part.size());
    return Value::string(part).leak();
  });
}

Word spell(NativeState& state, std::int64_t number) {
  return attempt(state, [&] { return to_string(*state.machine, Value::integer(number)).leak(); });
}

std::int64_t string_to_int(NativeState& state, String* string) {
  return to_int(*state.machine, Value::share(string));
}

Word string_to_float(NativeState& state, String* string) {
  return std::bit_cast<Word>(to_float(*state.machine, Value::share(string)));
}

Word clone(NativeState& state, const runtime::Object* object) {
  return attempt(state, [&] { return object->clone().leak(); });
}

Word make_closure(NativeState& state, const bytecode::Function* function, Word context, Word type) {
  return attempt(state, [&] {
    const Value held = Value::share(static_cast<Type>(type), context);
    return state.machine->make_closure(*function, held).leak();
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
