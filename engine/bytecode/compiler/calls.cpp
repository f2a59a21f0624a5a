// Compiles calls: a Prepare instruction, the arguments into the callee's frame, then Call.
#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/library/library.h"

namespace offtrace::bytecode {
namespace {

// `f($a[])` is legal only if the argument turns out to go by reference.
bool appends(const Node& node) {
  if (!node.is(Kind::Index) && !node.is(Kind::Property)) return false;
  return !node[1].present() || appends(node[0]);
}

bool starts_at_variable(const Node& node) {
  if (node.is(Kind::Index)) return is_call(node[0]) || starts_at_variable(node[0]);
  return is_place(node);
}

}  // namespace

bool is_call(const Node& node) {
  return node.is(Kind::Call) || node.is(Kind::MethodCall) || node.is(Kind::StaticCall);
}

Operand FunctionCompiler::call(const Node& node, bool keeps_reference) {
  if (node.has(syntax::Flag::Nullsafe)) runtime::refuse("the nullsafe operator", node.line);
  const runtime::Callable* callee = nullptr;
  line_ = node.line;
  if (node.is(Kind::Call) && node[0].is(Kind::Name)) {
    const std::string_view name = runtime::without_root(node[0].text);
    const auto found = program_.top_level_functions.find(name);
    callee =
        found != program_.top_level_functions.end() ? found->second : runtime::find_builtin(name);
    emit(Opcode::PrepareFunction, constant(name));
  } else if (node.is(Kind::Call)) {
    emit(Opcode::PrepareCallable, expression(node[0]));
  } else if (node.is(Kind::MethodCall)) {
    const Operand object = expression(node[0]);
    emit(Opcode::PrepareMethod, object, member_name(node[1]));
  } else {
    const Operand cls = class_reference(node[0]);
    const bool forwards = last().variant != static_cast<std::uint8_t>(ClassSource::Operand);
    emit(Opcode::PrepareStatic, cls, member_name(node[1])).extra = forwards ? 1 : 0;
  }
  const std::uint32_t line = node.is(Kind::Call) ? node.line : node[1].line;
  const Operand result = finish_call(node.children.back(), callee, line);
  if (keeps_reference) last().variant |= kKeepsReference;
  return result;
}

Operand FunctionCompiler::new_object(const Node& node) {
  const Operand object = emit_value(Opcode::New, class_reference(node[0])).result;
  emit(Opcode::PrepareConstructor, object.kept());
  discard(finish_call(node[1], nullptr, node.line));
  top_ = object.index() + 1;
  return object;
}

// The last instruction is the Prepare, still without its result.
Operand FunctionCompiler::finish_call(const Node& arguments, const runtime::Callable* callee,
                                      std::uint32_t line) {
  const Operand frame = last().result = push_temporary(kHeaderSlots);
  std::uint32_t count = 0;
  Operand spread;
  for (const Node& node : arguments.children) {
    if (node.is(Kind::Spread)) {
      if (!spread.present()) {
        spread = emit_value(Opcode::NewArray).result;
        ++count;
      }
      emit(Opcode::AddElements, spread.kept(), expression(node[0])).extra = 1;
    } else if (spread.present() && !node.is(Kind::NamedArgument)) {
      runtime::fatal("Cannot use positional argument after argument unpacking", line_);
    } else {
      argument(node, frame.kept(), count++, callee);
    }
    top_ = frame.index() + kHeaderSlots + count;
  }
  line_ = line;
  top_ = frame.index();
  Instruction& instruction = emit_value(Opcode::Call, frame.kept());
  instruction.extra = count;
  instruction.variant = spread.present() ? kSpreadsLast : 0;
  return instruction.result;
}

void FunctionCompiler::argument(const Node& node, Operand frame, std::uint32_t index,
                                const runtime::Callable* callee) {
  const Operand slot = push_temporary();
  const auto send = [&](Opcode opcode, Operand value) {
    Instruction& instruction = emit(opcode, value, frame);
    instruction.result = slot;
    instruction.extra = index;
  };
  if (callee != nullptr && !callee->takes_reference(index)) {
    expression_into(slot, node);
  } else if (is_call(node)) {
    send(Opcode::SendResult, call(node, true));
  } else if (!starts_at_variable(node)) {
    send(Opcode::SendValue, expression(node));
  } else if (callee != nullptr) {
    move_into(slot, reference_to(node));
  } else if (is_this(node)) {
    send(Opcode::SendResult, expression(node));
  } else if (node.is(Kind::Variable)) {
    line_ = node.line;
    send(Opcode::SendVariable, variable(node.text));
  } else {
    if (appends(node)) runtime::refuse("[] in an argument of a call that is resolved late", line_);
    const Place path = writable_place(node, Fetch::Write);
    const Slot top = top_;
    Label by_reference;
    Label done;
    emit_jump(Opcode::JumpIfByReference, by_reference, {}, frame).extra = index;
    move_into(slot, read(path, Fetch::Read));
    emit_jump(Opcode::Jump, done);
    place(by_reference);
    top_ = top;
    move_into(slot, reference_to(path));
    place(done);
  }
}

}  // namespace offtrace::bytecode
