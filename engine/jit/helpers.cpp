#include "engine/jit/helpers.h"

#include <cmath>

#include "engine/runtime/comparison.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"

namespace offtrace::jit {
namespace {

using runtime::Array;
using runtime::Key;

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

Word execute_purely(NativeState& state, Value* frame, const bytecode::Instruction* instruction) {
  const std::int64_t steps_before = state.steps_left;
  Value result = state.machine->compute_purely(frame, *instruction, state.steps_left);
  if (!result.is_defined()) return 0;
  state.machine->work_steps += steps_before - state.steps_left;
  if (instruction->opcode == bytecode::Opcode::Call) {
    Value* arguments = frame + instruction->a.index() + bytecode::kHeaderSlots;
    interp::release_slots(arguments, arguments + instruction->extra);
  } else {
    for (const bytecode::Operand operand : {instruction->a, instruction->b}) {
      if (operand.is(bytecode::Operand::Kind::Temporary)) frame[operand.index()].clear();
    }
  }
  if (instruction->result.present())
    frame[instruction->result.index()].initialize(std::move(result));
  return 1;
}

Value* find_index(NativeState&, const Array* array, std::int64_t index) {
  return array->find(index);
}

Value* find_name(NativeState&, const Array* array, String* name) {
  return array->find(Key::of_text(name));
}

Value* add_index(NativeState& state, Array* array, std::int64_t index) {
  return attempt(state, [&] { return &array->at(index); });
}

Value* add_name(NativeState& state, Array* array, String* name) {
  return attempt(state, [&] { return &array->at(Key::of_text(name)); });
}

Value* add_last(NativeState& state, Array* array) {
  return attempt(state, [&] {
    array->append(Value::null());
    return &array->value_at(array->size() - 1);
  });
}

Array* separate(NativeState& state, Value* cell) {
  return attempt(state, [&] {
    if (cell->as_counted()->count > 1) state.machine->charge_elements(cell->as_array()->size());
    return &cell->mutable_array();
  });
}

Array* new_array(NativeState& state, Word capacity) {
  return attempt(state, [&] { return Array::make(capacity); });
}

Word skip_gaps(NativeState&, const Array* array, Word position) {
  return array->skip_gaps(position);
}

Word set_byte(NativeState&, String* string, Word index, Word byte) {
  string->bytes()[index] = static_cast<char>(byte);
  string->cached_hash = 0;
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

bool try_append(Word left, Word right) {
  return runtime::try_append_text(*reinterpret_cast<String*>(left),
                                  *reinterpret_cast<String*>(right));
}

Word concatenate(NativeState& state, Word left, Word right, Word operands) {
  if (operands == kLeftIsOwned && try_append(left, right)) return left;
  return attempt(state, [&] {
    const Type type = (operands & kLeftIsInt) != 0 ? Type::Int : Type::String;
    Value start =
        (operands & kLeftIsOwned) != 0 ? Value::adopt(type, left) : Value::share(type, left);
    if (type == Type::Int) start = to_string(*state.machine, start);
    runtime::append_text(*state.machine, start, right_operand(right, operands));
    return start.leak();
  });
}

Word append_text(NativeState& state, Value* cell, Word right, Word operands) {
  if (operands == 0 && try_append(cell->bits(), right)) return cell->bits();
  return attempt(state, [&] {
    runtime::append_text(*state.machine, *cell, right_operand(right, operands));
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
