// Running an instruction on the chance that it has no effect, for which no frame has to be in
// order.
#include "engine/interp/machine.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {

template <typename Work>
[[gnu::always_inline]] inline Value Machine::purely(std::int64_t& steps, const Work& work) {
  pure_context_.steps_left = steps;
  try {
    Value result = work();
    if (pure_context_.steps_left != steps) [[unlikely]]
      work_steps += std::exchange(steps, pure_context_.steps_left) - pure_context_.steps_left;
    return result;
  } catch (const runtime::Stop&) {
    return {};
  }
}

Value Machine::operate_purely(const Value* frame, const Instruction& instruction,
                              std::int64_t& steps) {
  const auto value_of = [&](Operand operand) -> const Value& {
    return operand.is_slot() ? frame[operand.index()].deref() : program_.constant(operand);
  };
  const Value& left = value_of(instruction.a);
  const Value& right = instruction.b.present() ? value_of(instruction.b) : left;
  if (!left.is_defined() || !right.is_defined()) return {};
  return purely(steps, [&] { return evaluate(pure_context_, instruction.opcode, left, right); });
}

Value Machine::call_purely(Value* callee, const Instruction& call, std::int64_t& steps) {
  const Callable& function = callable_of(callee);
  if (!function.is_self_contained || (call.variant & bytecode::kSpreadsLast) != 0) return {};
  const std::span<Value> arguments(callee + bytecode::kHeaderSlots, call.extra);
  // What a parameter takes by reference has been made one.
  for (const Value& argument : arguments) {
    if (argument.is(Type::Reference)) return {};
  }
  return purely(steps, [&] {
    return runtime::call_builtin({.context = pure_context_,
                                  .arguments = arguments,
                                  .self = callee[bytecode::kContextSlot],
                                  .is_direct = (call.variant & bytecode::kIsDynamic) == 0,
                                  .converts_copies = true,
                                  .function = &function},
                                 program_.strict_types);
  });
}

const runtime::BuiltinCall& Machine::prepare_lent_call(const Callable& builtin,
                                                       const Instruction& call) const {
  const runtime::BuiltinCall prepared{.context = pure_context_,
                                      .arguments = std::span(lent_.arguments).first(call.extra),
                                      .self = lent_.no_object,
                                      .is_direct = (call.variant & bytecode::kIsDynamic) == 0,
                                      .function = &builtin};
  return lent_.calls.try_emplace({&builtin, &call}, prepared).first->second;
}

// Gives 0, and leaves `result` alone, if the call would have an effect.
std::uint64_t Machine::run_lent_call(std::int64_t& steps, Value* result,
                                     const runtime::BuiltinCall& call) {
  Value given = purely(steps, [&] { return runtime::run_as_given(call); });
  if (!given.is_defined()) return 0;
  result->initialize(std::move(given));
  return 1;
}

bool Machine::is_pure_at_cursor() {
  const Instruction& instruction = *cursor.pc;
  std::int64_t steps = steps_left;
  Value result;
  if (instruction.opcode == Opcode::Call) {
    result = call_purely(&slot(instruction.a), instruction, steps);
  } else if (is_operator(instruction.opcode)) {
    result = operate_purely(cursor.frame, instruction, steps);
  }
  work_steps -= steps_left - steps;
  return result.is_defined();
}

}  // namespace offtrace::interp
