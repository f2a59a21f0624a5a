// The builtins that are compiled inline, for the argument types that need no conversion.
#include <algorithm>
#include <cmath>

#include "engine/jit/layout.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"
#include "engine/runtime/library/slice.h"

namespace offtrace::jit {
namespace {

struct TypeTest {
  std::string_view name;
  Type type;
};

constexpr std::array<TypeTest, 7> kTypeTests = {{
    {"is_null", Type::Null},
    {"is_bool", Type::Bool},
    {"is_int", Type::Int},
    {"is_float", Type::Float},
    {"is_string", Type::String},
    {"is_array", Type::Array},
    {"is_object", Type::Object},
}};

// Those that are C's function and nothing more.
constexpr std::pair<std::string_view, double (*)(double)> kFloatFunctions[] = {
    {"floor", std::floor}, {"ceil", std::ceil}, {"exp", std::exp}, {"log", std::log},
    {"sin", std::sin},     {"cos", std::cos},   {"tan", std::tan}, {"atan", std::atan}};

bool has_form(const Step& call, std::string_view builtin, std::initializer_list<Type> types) {
  return call.callee->name == builtin && call.pc->extra == types.size() &&
         std::equal(types.begin(), types.end(), call.arguments.begin(),
                    [](Type type, const Seen& given) { return given.slot == type; });
}

}  // namespace

bool Translator::intrinsic(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (step.callee->scope != nullptr || !step.a.is(Type::Address) ||
      (instruction.variant & bytecode::kSpreadsLast) != 0)
    return false;
  stack_.load(slot_of(instruction.a) + bytecode::kContextSlot, Type::Null);
  Held result{builtin_value(step)};
  if (result.value == Ref::None) result = substring(step);
  if (result.value == Ref::None) result = change_stack(step);
  if (result.value == Ref::None) return false;

  // The result is never borrowed from an argument, so they can all go.
  for (std::uint32_t index = 0; index < instruction.extra; ++index) {
    const Held held = take_argument(step, index);
    if (ir_.type_of(held.value) != Type::String || !compilation_.has(Fault::LeakedArgument))
      drop(held);
  }
  return finish(step, result);
}

// A builtin that had no effect when it was recorded, as in call_purely(). The trace has guarded the
// types of the arguments and keeps them alive, so the call neither checks nor counts them.
bool Translator::lend_arguments(const Step& step) {
  const Instruction& call = *step.pc;
  const runtime::Callable& builtin = *step.callee;
  if (!step.is_pure || !call.result.present() || call.extra > builtin.passes.size()) return false;
  for (std::uint32_t index = 0; index < call.extra; ++index) {
    if (!builtin.takes_as_it_is(index, step.arguments[index].slot, false)) return false;
  }
  if (!compilation_.allow(Pass::Lend, Op::Call)) return false;
  const runtime::BuiltinCall& prepared = machine_.prepare_lent_call(builtin, call);
  for (std::uint32_t index = 0; index < call.extra; ++index) {
    const Ref lent = argument(step, index);
    ir_.store({ir_.address(prepared.arguments.data()), index * layout::kValueSize, kNoMemory},
              lent);
  }
  ir_.emit({.op = Op::Call,
            .type = Type::Int,
            .a = address_of(Cell::of_slot(slot_of(call.result))),
            .b = ir_.address(&prepared),
            .immediate = static_cast<std::int64_t>(Helper::call_with_lent),
            .writes = info_of(Helper::call_with_lent).writes});
  std::array<Held, runtime::Callable::kPlainArguments> lent;
  for (std::uint32_t index = 0; index < call.extra; ++index)
    lent[index] = take_argument(step, index);
  for (const Held held : lent) drop(held);
  const int result = slot_of(call.result);
  stack_.forget(result);
  if (step.result.is(Type::Int) && compilation_.has(Fault::AssumedResult)) {
    stack_.defer(result, ir_.load_field(Op::Load, Type::Int, Ref::None,
                                        Cell::of_slot(result).offset, kNoMemory));
  }
  return true;
}

// It has been read.
Translator::Held Translator::take_argument(const Step& step, std::uint32_t index) {
  const Operand argument = Operand::temporary(step.pc->a.index() + bytecode::kHeaderSlots + index);
  return take(argument, stack_.at(slot_of(argument)).value);
}

Ref Translator::argument(const Step& step, int index) {
  return stack_.load(slot_of(step.pc->a) + bytecode::kHeaderSlots + index,
                     step.arguments[index].slot);
}

// Reads every argument, or gives None.
Ref Translator::builtin_value(const Step& step) {
  const std::string_view name = step.callee->name;
  const auto& seen = step.arguments;
  const auto is = [&](std::string_view builtin, std::initializer_list<Type> types) {
    return has_form(step, builtin, types);
  };
  const auto argument = [&](int index) { return this->argument(step, index); };

  for (const TypeTest& test : kTypeTests) {
    if (!is(test.name, {seen[0].type})) continue;
    argument(0);
    return ir_.boolean(seen[0].is(test.type));
  }
  if (is("count", {Type::Array})) return array_field(argument(0), runtime::Array::kSizeOffset);
  if (is("strlen", {Type::String})) return string_length(argument(0));
  if (name == "min" || name == "max") return extreme(step, name == "max");
  if (is("pow", {seen[0].type, seen[1].type}) && can_raise(step, seen[0], seen[1])) {
    const Ref base = argument(0);
    return raise(base, argument(1), seen[1]);
  }
  if (is("array_key_exists", {Type::Int, Type::Array}) ||
      is("array_key_exists", {Type::String, Type::Array})) {
    const Ref key = argument(0);
    return ir_.compare(Condition::NotEqual, search(argument(1), key), ir_.address(nullptr));
  }
  if (is("abs", {Type::Float})) return ir_.emit(Op::FloatAbsolute, Type::Float, argument(0));
  if (is("sqrt", {Type::Float}) || is("sqrt", {Type::Int})) {
    return ir_.emit(Op::SquareRoot, Type::Float, as_float(argument(0)));
  }
  for (const auto& [function_name, function] : kFloatFunctions) {
    if (!is(function_name, {Type::Float}) && !is(function_name, {Type::Int})) continue;
    const Ref number = as_float(argument(0));
    return call_helper(Helper::apply, Type::Float, number,
                       ir_.address(reinterpret_cast<const void*>(function)));
  }
  if (is("abs", {Type::Int}) && seen[0].as_int() != INT64_MIN) {
    const Ref number = argument(0);
    ir_.guard(Condition::NotEqual, number, ir_.integer(INT64_MIN));
    return ir_.emit(Op::Maximum, Type::Int, number,
                    ir_.emit(Op::Subtract, Type::Int, ir_.integer(0), number));
  }
  if (is("intdiv", {Type::Int, Type::Int}) && seen[1].as_int() != -1) {
    const Ref dividend = argument(0);
    guard_divisor(argument(1));
    return ir_.emit(Op::Quotient, Type::Int, dividend, argument(1));
  }
  if (is("chr", {Type::Int}) && seen[0].bits <= UINT8_MAX) {
    const Ref byte = argument(0);
    ir_.guard(Condition::Below, byte, ir_.integer(UINT8_MAX + 1));
    return character(byte);
  }
  if (is("ord", {Type::String}) && seen[0].size == 1) {
    return only_byte(argument(0));
  }
  return Ref::None;
}

// Of ints, or of two floats in a direct call, where NAN makes it the second.
Ref Translator::extreme(const Step& step, bool is_greatest) {
  const std::uint32_t count = step.pc->extra;
  const auto are = [&](Type type) {
    return std::all_of(step.arguments.begin(), step.arguments.begin() + count,
                       [&](const Seen& given) { return given.slot == type; });
  };
  if (count < 2 || count > step.arguments.size()) return Ref::None;
  if (are(Type::Int)) {
    Ref best = argument(step, 0);
    for (std::uint32_t index = 1; index < count; ++index)
      best =
          ir_.emit(is_greatest ? Op::Maximum : Op::Minimum, Type::Int, best, argument(step, index));
    return best;
  }
  if (count > 2 || !are(Type::Float) || (step.pc->variant & bytecode::kIsDynamic) != 0)
    return Ref::None;
  const Ref first = argument(step, 0);
  const Ref second = argument(step, 1);
  const Ref first_wins = is_greatest ? ir_.compare(Condition::LessOrEqual, second, first)
                                     : ir_.compare(Condition::Less, first, second);
  return ir_.select(first_wins, first, second);
}

Translator::Held Translator::substring(const Step& step) {
  const bool has_length = has_form(step, "substr", {Type::String, Type::Int, Type::Int});
  if (!has_length && !has_form(step, "substr", {Type::String, Type::Int})) return {};
  const Ref string = argument(step, 0);
  const Ref offset = argument(step, 1);
  const Ref length = has_length ? argument(step, 2) : ir_.integer(runtime::library::kToTheEnd);
  return {call_helper(Helper::substring, Type::String, string, offset, length), true};
}

// array_push() and array_pop(), on a packed array that needs no copy. Otherwise no value.
Translator::Held Translator::change_stack(const Step& step) {
  using runtime::Array;
  const Seen& seen = step.arguments[0];
  const bool pushes = step.callee->name == "array_push" && step.pc->extra == 2 && seen.has_room &&
                      step.arguments[1].slot != Type::Reference;
  const bool pops = step.callee->name == "array_pop" && step.pc->extra == 1 && step.has_target &&
                    step.target.slot != Type::Reference;
  if (!(pushes || pops) || seen.slot != Type::Reference || seen.is_shared) return {};
  const Ref array = ir_.load(cell_behind(argument(step, 0)), Type::Array);
  const Ref pushed = pushes ? argument(step, 1) : Ref::None;
  stack_.own_borrowed(Type::Array);
  guard_unshared(array);
  const Ref size = array_field(array, Array::kPackedSizeOffset);
  if (pushes) {
    guard_packed(array);
    const Cell cell = append_element(array);
    ir_.store(cell, own({pushed}).value);
    return {ir_.emit(Op::Add, Type::Int, size, ir_.integer(1))};
  }
  // A loop by reference over the array might have to be moved.
  ir_.guard(Condition::Equal, array_field(array, Array::kIterationMarkOffset), ir_.integer(0));
  ir_.guard(Condition::NotEqual, size, ir_.integer(0));
  const Ref last = ir_.emit(Op::Subtract, Type::Int, size, ir_.integer(1));
  const Ref popped = ir_.load(packed_element(array, last), step.target.slot);
  set_packed_size(array, last);
  ir_.store_field32(array, Array::kCursorOffset, ir_.integer(0));
  return {popped, is_counted(step.target.slot)};
}

}  // namespace offtrace::jit
