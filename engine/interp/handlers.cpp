#include "engine/interp/handlers.h"

namespace offtrace::interp {
namespace {

using runtime::Operation;

Handler handler_after(Handler first, int distance) {
  return static_cast<Handler>(static_cast<int>(first) + distance);
}

// Of the row of handlers that starts at `first`, the one for these operands.
Handler in_form(Handler first, const Instruction& instruction, bool is_fused) {
  Form form = instruction.b.is_slot() ? Form::Slots : Form::SlotAndConstant;
  if (!instruction.a.is_slot()) form = Form::Any;
  return handler_after(first, static_cast<int>(form) + (is_fused ? kForms : 0));
}

bool repeats_loop(const Instruction& instruction) {
  return instruction.opcode == Opcode::Jump && instruction.target()->opcode == Opcode::LoopHeader;
}

// `next` is null if it may not be run along.
Handler choose_update(const Instruction& update, const Instruction* next) {
  switch (update.operation()) {
#define ROW(unused, name) \
  case Operation::name: return Handler::name##ToVariable;
    OFFTRACE_INLINE_ARITHMETIC(ROW, )
    ROW(, Concat)
#undef ROW
    case Operation::Increment:
      return next != nullptr && repeats_loop(*next) ? Handler::IncrementAndRepeat
                                                    : Handler::Increment;
    case Operation::Decrement: return Handler::Decrement;
    default: return Handler::General;
  }
}

}  // namespace

Handler choose_handler(const Instruction& instruction, bool may_fuse) {
  const bool goes_on = info_of(instruction.opcode).flow <= bytecode::Flow::Branch;
  const Instruction* next = may_fuse && goes_on ? &instruction + 1 : nullptr;
  const auto feeds = [&](Opcode opcode, Operand Instruction::*operand) {
    return next != nullptr && next->opcode == opcode && next->*operand == instruction.result &&
           !next->result.present();
  };
  const bool is_assigned = feeds(Opcode::Assign, &Instruction::b);
  const bool is_tested =
      feeds(Opcode::JumpIfTrue, &Instruction::a) || feeds(Opcode::JumpIfFalse, &Instruction::a);
  switch (instruction.opcode) {
#define ROW(is_fused, name) \
  case Opcode::name: return in_form(Handler::name, instruction, is_fused);
    OFFTRACE_INLINE_ARITHMETIC(ROW, is_assigned)
    OFFTRACE_INLINE_COMPARISONS(ROW, is_tested)
#undef ROW
#define ROW(name, ...) \
  case Opcode::name: return Handler::name;
    OFFTRACE_PLAIN_HANDLERS(ROW)
    ROW(Concat)
    ROW(New)
    ROW(NewArray)
    ROW(LoopHeader)
    ROW(Enter)
    ROW(Call)
    ROW(Return)
    ROW(Throw)
    ROW(LeaveFinally)
#undef ROW
    case Opcode::Update: return choose_update(instruction, next);
    case Opcode::ReadElement:
      return is_assigned ? Handler::ReadElementAndAssign : Handler::ReadElement;
    case Opcode::NextValue: return is_assigned ? Handler::NextValueAndAssign : Handler::NextValue;
    case Opcode::CheckResult:
      return feeds(Opcode::Return, &Instruction::a) ? Handler::CheckResultAndReturn
                                                    : Handler::CheckResult;
    case Opcode::Jump:
      return may_fuse && repeats_loop(instruction) ? Handler::Repeat : Handler::Jump;
    default: return Handler::General;
  }
}

}  // namespace offtrace::interp
