#include "engine/interp/handlers.h"

namespace offtrace::interp {
namespace {

using runtime::Operation;

Handler handler_after(Handler first, int distance) {
  return static_cast<Handler>(static_cast<int>(first) + distance);
}

// Of the rows of handlers that start at `first`, the one for these operands.
Handler in_form(Handler first, const Instruction& instruction, int row) {
  Form form = instruction.b.is_slot() ? Form::Slots : Form::SlotAndConstant;
  if (!instruction.a.is_slot()) form = Form::Any;
  return handler_after(first, static_cast<int>(form) + row * kForms);
}

// Whether the next instruction is an `opcode` that takes this one's result as that operand.
bool feeds(const Instruction& instruction, Opcode opcode, Operand Instruction::*operand) {
  const Instruction& next = (&instruction)[1];
  return next.opcode == opcode && next.*operand == instruction.result;
}

bool is_assigned(const Instruction& instruction) {
  return feeds(instruction, Opcode::Assign, &Instruction::b) && !(&instruction)[1].result.present();
}

// Whether the result is only looked into, and stays alive meanwhile without being counted.
bool gives_row(const Instruction& read) {
  return !read.a.is(Operand::Kind::Temporary) &&
         feeds(read, Opcode::ReadElement, &Instruction::a) && (&read)[1].b.present();
}

bool calls_on_variable(const Instruction& prepare) {
  const Instruction* copy = &prepare + 1;
  if (copy->opcode != Opcode::Copy || !copy->a.is(Operand::Kind::Variable) ||
      copy->result.index() != prepare.result.index() + bytecode::kHeaderSlots)
    return false;
  const Instruction& call = copy[1];
  return call.opcode == Opcode::Call && call.a == prepare.result.kept() && call.extra == 1 &&
         (call.variant & bytecode::kSpreadsLast) == 0 && call.result.present();
}

// Whether it is a call, or passes an argument and leads straight to one.
bool leads_to_call(const Instruction& instruction) {
  constexpr int kMostArguments = 8;
  const Instruction* next = &instruction;
  while (next - &instruction < kMostArguments &&
         (next->opcode == Opcode::Copy || is_send(next->opcode)))
    ++next;
  return next->opcode == Opcode::Call;
}

// A handler that runs on into the call that follows, or else Unchosen.
Handler choose_call(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::PrepareFunction && calls_on_variable(instruction))
    return Handler::CallOnVariable;
  const bool passes = opcode == Opcode::Copy || is_send(opcode);
  if (!(passes || is_prepare(opcode)) || !leads_to_call((&instruction)[1]))
    return Handler::Unchosen;
  if (opcode == Opcode::PrepareFunction) return Handler::PrepareFunctionAndPass;
  if (opcode == Opcode::PrepareMethod || opcode == Opcode::PrepareConstructor)
    return Handler::PrepareMethodAndPass;
  return passes ? Handler::Pass : Handler::Unchosen;
}

bool assigns_entry(const Instruction& next_value) {
  const Instruction* after = &next_value + 1;
  return after[0].opcode == Opcode::CurrentKey && after[1].opcode == Opcode::Assign &&
         after[2].opcode == Opcode::Assign;
}

bool repeats_loop(const Instruction& instruction) {
  return instruction.opcode == Opcode::Jump && instruction.target()->opcode == Opcode::LoopHeader;
}

Handler choose_update(const Instruction& update, bool may_fuse) {
  switch (update.operation()) {
#define ROW(unused, name) \
  case Operation::name: return Handler::name##ToVariable;
    OFFTRACE_INLINE_ARITHMETIC(ROW, )
    ROW(, Concat)
#undef ROW
    case Operation::Increment:
      return may_fuse && repeats_loop((&update)[1]) ? Handler::IncrementAndRepeat
                                                    : Handler::Increment;
    case Operation::Decrement: return Handler::Decrement;
    default: return Handler::General;
  }
}

Handler choose_read(const Instruction& read, bool may_fuse) {
  const bool is_row = may_fuse && gives_row(read);
  const int assigns = may_fuse && is_assigned((&read)[is_row ? 1 : 0]) ? 1 : 0;
  if (read.opcode == Opcode::ReadElement) {
    if (!read.b.present()) return Handler::General;
    if (may_fuse && (&read)[1].opcode == Opcode::JumpIfSet) return Handler::ReadElementAndTest;
    return handler_after(is_row ? Handler::ReadRow : Handler::ReadElement, assigns);
  }
  if (!read.a.is_slot()) return Handler::General;
  return handler_after(is_row ? Handler::ReadPropertyRow : Handler::ReadProperty, assigns);
}

int row_of_comparison(const Instruction& comparison) {
  if (feeds(comparison, Opcode::JumpIfTrue, &Instruction::a)) return 1;
  return feeds(comparison, Opcode::JumpIfFalse, &Instruction::a) ? 2 : 0;
}

}  // namespace

Handler choose_handler(const Instruction& instruction, bool may_fuse) {
  if (const Handler fused = choose_call(instruction); may_fuse && fused != Handler::Unchosen)
    return fused;
  const bool has_key = instruction.b.present();
  switch (instruction.opcode) {
#define ROW(row_of, name)                      \
  case Opcode::name:                           \
    return in_form(Handler::name, instruction, \
                   may_fuse ? static_cast<int>(row_of(instruction)) : 0);
    OFFTRACE_INLINE_ARITHMETIC(ROW, is_assigned)
    OFFTRACE_INLINE_COMPARISONS(ROW, row_of_comparison)
#undef ROW
#define ROW(name, ...) \
  case Opcode::name: return Handler::name;
    OFFTRACE_PLAIN_HANDLERS(ROW)
    ROW(Concat)
    ROW(New)
    ROW(NewArray)
    ROW(CastString)
    ROW(GlobalVariable)
    ROW(LoopHeader)
    ROW(Enter)
    ROW(Call)
    ROW(Return)
    ROW(Throw)
    ROW(LeaveFinally)
#undef ROW
    case Opcode::Update: return choose_update(instruction, may_fuse);
    case Opcode::ReadElement:
    case Opcode::ReadProperty: return choose_read(instruction, may_fuse);
    case Opcode::AssignElement: return has_key ? Handler::AssignElement : Handler::AppendElement;
    case Opcode::AddElement: return has_key ? Handler::Grow : Handler::AppendElement;
    case Opcode::ElementPlace: return has_key ? Handler::ElementPlace : Handler::General;
    case Opcode::UpdateElement: return has_key ? Handler::UpdateElement : Handler::General;
    case Opcode::NextValue:
      if (may_fuse && assigns_entry(instruction)) return Handler::NextEntry;
      return may_fuse && is_assigned(instruction) ? Handler::NextValueAndAssign
                                                  : Handler::NextValue;
    case Opcode::PrepareFunction: return Handler::PrepareFunction;
    case Opcode::CheckResult:
      return may_fuse && feeds(instruction, Opcode::Return, &Instruction::a)
                 ? Handler::CheckResultAndReturn
                 : Handler::CheckResult;
    case Opcode::Jump:
      return may_fuse && repeats_loop(instruction) ? Handler::Repeat : Handler::Jump;
    default: return Handler::General;
  }
}

}  // namespace offtrace::interp
