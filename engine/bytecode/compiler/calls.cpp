// Compiles calls: a Prepare instruction, the arguments into the callee's frame, then Call.
#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/library/library.h"

namespace offtrace::bytecode {
namespace {

bool starts_at_variable(const Node& node) {
  if (node.is(Kind::Index) || node.is(Kind::Property))
    return (is_call(node[0]) && !gives_temporary(node[0])) || starts_at_variable(node[0]);
  return is_place(node);
}

std::uint32_t line_of(const Node& call) {
  if (is_compiled_inline(call) && !call[1].children.empty()) return call[1].children.back().line;
  return call.is(Kind::Call) && call[0].is(Kind::Name) ? call.line : call[1].line;
}

}  // namespace

Operand FunctionCompiler::call(const Node& node, bool keeps_reference) {
  if (node.has(syntax::Flag::Nullsafe)) runtime::refuse("the nullsafe operator", node.line);
  if (takes_operands(node)) return call_with_operands(node);
  const runtime::Callable* callee = nullptr;
  line_ = node.line;
  if (node.is(Kind::Call) && node[0].is(Kind::Name)) {
    const std::string_view name = runtime::without_root(node[0].text);
    const auto found = program_.top_level_functions.find(name);
    // PHP's compiler knows only the functions that it has come past.
    const bool is_known =
        found != program_.top_level_functions.end() && found->second->line <= node.line;
    callee = is_known ? found->second : runtime::find_builtin(name);
    emit(Opcode::PrepareFunction, constant(name)).extra = was_bare_in_namespace(node[0]) ? 1 : 0;
  } else if (node.is(Kind::Call)) {
    // PHP takes a literal for a function's name, whose backslash its message then leaves out.
    const bool is_name = node[0].is(Kind::String) && node[0].text.find("::") == std::string::npos;
    emit(Opcode::PrepareCallable,
         is_name ? constant(runtime::without_root(node[0].text)) : expression(node[0]));
  } else if (node.is(Kind::MethodCall)) {
    const Operand object = expression(node[0]);
    emit(Opcode::PrepareMethod, object, method_name(node[1]));
  } else {
    const Operand cls = class_reference(node[0]);
    const bool forwards = last().variant != static_cast<std::uint8_t>(ClassSource::Operand);
    emit(Opcode::PrepareStatic, cls, method_name(node[1])).extra = forwards ? 1 : 0;
  }
  const Operand result = finish_call(node.children.back(), callee, line_of(node));
  if (keeps_reference) last().variant |= kKeepsReference;
  if (node.is(Kind::Call) && !node[0].is(Kind::Name) && !node[0].is(Kind::String)) {
    last().variant |= kIsDynamic;
  }
  if (leaves_no_trace(node)) last().variant |= kLeavesNoTrace;
  return result;
}

// Plain variables are read after all the other arguments, so `max($a, $a = 0)` is 0.
Operand FunctionCompiler::call_with_operands(const Node& node) {
  const Slot bottom = top_;
  std::vector<Operand> operands;
  operands.reserve(node[1].children.size());
  for (const Node& argument : node[1].children) operands.push_back(expression(argument));

  line_ = line_of(node);
  emit(Opcode::PrepareFunction, constant(runtime::without_root(node[0].text)));
  const Operand frame = last().result = push_temporary(kHeaderSlots);
  for (const Operand operand : operands) move_into(push_temporary(), operand);
  top_ = bottom;
  Instruction& instruction = emit_value(Opcode::Call, frame.kept());
  instruction.extra = operands.size();
  instruction.variant = kTakesOperands | (leaves_no_trace(node) ? kLeavesNoTrace : 0);
  return instruction.result;
}

Operand FunctionCompiler::new_object(const Node& node) {
  line_ = node[0].line;
  const Operand object = emit_value(Opcode::New, class_reference(node[0])).result;
  emit(Opcode::PrepareConstructor, object.kept());
  discard(finish_call(node[1], nullptr, node[0].line));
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
      spread_argument(node[0], frame.kept(), spread.kept(), count - 1);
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

// The elements of a variable can go by reference. `index` is that of the first spread argument.
void FunctionCompiler::spread_argument(const Node& node, Operand frame, Operand list,
                                       std::uint32_t index) {
  const bool is_variable = node.is(Kind::Variable) && !is_this(node);
  Label by_reference;
  if (is_variable) {
    emit_jump(Opcode::JumpIfByReference, by_reference, {}, frame).extra = index;
    last().variant = kSpreadsLast;
  }
  emit(Opcode::AddElements, list, expression(node)).extra = 1;
  if (!is_variable) return;
  Label done;
  emit_jump(Opcode::Jump, done);
  place(by_reference);
  emit(Opcode::AddElements, list, reference_to(node)).extra = 1;
  place(done);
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
  } else if (node.is(Kind::Assign) && binds_references(node[0])) {
    runtime::refuse("destructuring by reference in an argument that may go by reference", line_);
  } else if (node.is(Kind::Property) && literal_value(node[0]).is_defined()) {
    runtime::refuse("a literal's property in an argument that may go by reference", line_);
  } else if (is_call(node) && !gives_temporary(node)) {
    send(Opcode::SendResult, call(node, true));
  } else if (node.is(Kind::New)) {  // NOLINT(bugprone-branch-clone): the order of tests matters
    send(Opcode::SendResult, expression(node));
  } else if (node.is(Kind::AssignReference)) {
    send(Opcode::SendResult, assign_reference(node, /*gives_reference=*/true));
  } else if (callee != nullptr ? !is_place(node) : !starts_at_variable(node)) {
    send(Opcode::SendValue, expression(node));
    if (is_place(node)) last().variant = static_cast<std::uint8_t>(NotPassable::PartOfValue);
  } else if (callee != nullptr) {
    move_into(slot, reference_to(node));
  } else if (is_this(node)) {
    send(Opcode::SendResult, expression(node));
  } else if (node.is(Kind::Variable)) {
    line_ = node.line;
    send(Opcode::SendVariable, variable(node.text));
  } else {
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
