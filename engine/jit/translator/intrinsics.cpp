// The builtins that are compiled inline, for the argument types that need no conversion.
#include <algorithm>
#include <cmath>

#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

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

}  // namespace

bool Translator::intrinsic(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (step.callee->scope != nullptr || (instruction.variant & bytecode::kSpreadsLast) != 0)
    return false;
  const Ref result = builtin_value(step);
  if (result == Ref::None) return false;

  // The result is never borrowed from an argument, so they can all go.
  const int frame = slot_of(instruction.a);
  stack_.load(frame + bytecode::kContextSlot, Type::Null);
  for (std::uint32_t index = 0; index < instruction.extra; ++index) {
    const Operand argument =
        Operand::temporary(instruction.a.index() + bytecode::kHeaderSlots + index);
    const Held held = take(argument, stack_.at(slot_of(argument)).value);
    if (ir_.type_of(held.value) != Type::String || !compilation_.has(Fault::LeakedArgument))
      drop(held);
  }
  return finish(step, {result});
}

// Reads every argument, or gives None.
Ref Translator::builtin_value(const Step& step) {
  const std::string_view name = step.callee->name;
  const std::array<Seen, 2>& seen = step.arguments;
  const auto is = [&](std::string_view builtin, std::initializer_list<Type> types) {
    return name == builtin && step.pc->extra == types.size() &&
           std::equal(types.begin(), types.end(), seen.begin(),
                      [](Type type, const Seen& given) { return given.slot == type; });
  };
  const auto argument = [&](int index) {
    return stack_.load(slot_of(step.pc->a) + bytecode::kHeaderSlots + index, seen[index].slot);
  };
  const auto binary = [&](Op op) {
    const Ref left = argument(0);
    return ir_.emit(op, Type::Int, left, argument(1));
  };

  for (const TypeTest& test : kTypeTests) {
    if (!is(test.name, {seen[0].type})) continue;
    argument(0);
    return ir_.boolean(seen[0].is(test.type));
  }
  if (is("count", {Type::Array})) return array_field(argument(0), runtime::Array::kSizeOffset);
  if (is("strlen", {Type::String})) return string_length(argument(0));
  if (is("min", {Type::Int, Type::Int})) return binary(Op::Minimum);
  if (is("max", {Type::Int, Type::Int})) return binary(Op::Maximum);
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
    guard_divisor(argument(1));
    return binary(Op::Quotient);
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

}  // namespace offtrace::jit
