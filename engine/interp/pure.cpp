// Running an instruction on the chance that it has no effect, for which no frame has to be in
// order.
#include "engine/interp/machine.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {
namespace {

Value call_purely(runtime::Context& context, Value* callee, const Instruction& call,
                  bool is_strict) {
  const Callable& function = callable_of(callee);
  if (!function.is_self_contained || (call.variant & bytecode::kSpreadsLast) != 0) return {};
  const std::span<Value> arguments(callee + bytecode::kHeaderSlots, call.extra);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].is(Type::Reference) || function.takes_reference(index)) return {};
  }
  return runtime::call_builtin({.context = context,
                                .arguments = arguments,
                                .self = callee[bytecode::kContextSlot],
                                .is_direct = (call.variant & bytecode::kIsDynamic) == 0,
                                .converts_copies = true,
                                .function = &function},
                               is_strict);
}

}  // namespace

Value Machine::compute_purely(Value* frame, const Instruction& instruction, std::int64_t& steps) {
  const auto value_of = [&](Operand operand) -> const Value& {
    return operand.is_slot() ? frame[operand.index()].deref() : program_.constant(operand);
  };
  pure_context_.steps_left = steps;
  Value result;
  try {
    if (instruction.opcode == Opcode::Call) {
      result = call_purely(pure_context_, frame + instruction.a.index(), instruction,
                           program_.strict_types);
    } else if (const Value& left = value_of(instruction.a); left.is_defined()) {
      const Value& right = instruction.b.present() ? value_of(instruction.b) : left;
      if (right.is_defined()) result = evaluate(pure_context_, instruction.opcode, left, right);
    }
  } catch (const runtime::Stop&) {
    return {};
  }
  steps = pure_context_.steps_left;
  return result;
}

}  // namespace offtrace::interp
