// Compiles statements, apart from those that leave other statements.
#include <algorithm>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {

void FunctionCompiler::statement(const Node& node) {
  const Slot top = top_;
  line_ = node.line;
  switch (node.kind) {
    case Kind::Block: statements(node); break;
    case Kind::ExpressionStatement: evaluate_and_discard(node[0]); break;
    case Kind::Echo:
      for (const Node& value : node.children) emit(Opcode::Echo, expression(value));
      break;
    case Kind::InlineHtml: emit(Opcode::Echo, constant(node.text)); break;
    case Kind::If: if_statement(node); break;
    case Kind::While:
    case Kind::DoWhile:
    case Kind::For: loop(node); break;
    case Kind::Foreach: foreach_statement(node); break;
    case Kind::Switch: switch_statement(node); break;
    case Kind::Break:
    case Kind::Continue: break_statement(node); break;
    case Kind::Return: return_statement(node); break;
    case Kind::Try: try_statement(node); break;
    case Kind::Goto: goto_statement(node); break;
    case Kind::Label: label_statement(node); break;
    case Kind::Global:
      for (const Node& name : node.children) global_statement(name);
      break;
    case Kind::Static:
      for (const Node& declarator : node.children) static_statement(declarator);
      break;
    case Kind::Unset:
      for (const Node& target : node.children) unset(target);
      break;
    case Kind::Const:
      for (const Node& declarator : node.children) const_statement(declarator);
      break;
    case Kind::Declare: declare_statement(node); break;
    case Kind::Function:
      emit(Opcode::DeclareFunction).extra = compile_function(program_, node, {});
      break;
    case Kind::ClassLike:
      if (class_ != nullptr) runtime::fatal("Class declarations may not be nested", line_);
      emit(Opcode::DeclareClass).extra = compile_class(program_, node, false);
      break;
    default: refuse_node(node);
  }
  top_ = top;
}

void FunctionCompiler::statements(const Node& block) {
  for (const Node& node : block.children) statement(node);
}

void FunctionCompiler::if_statement(const Node& node) {
  Label otherwise;
  Label done;
  jump_if(false, node[0], otherwise);
  statement(node[1]);
  if (node[2].present()) emit_jump(Opcode::Jump, done);
  place(otherwise);
  if (node[2].present()) statement(node[2]);
  place(done);
}

void FunctionCompiler::loop(const Node& node) {
  const Node& body = node.is(Kind::DoWhile) ? node[0] : node.children.back();
  if (node.is(Kind::For)) {
    for (const Node& start : node[0].children) evaluate_and_discard(start);
  }
  Scope& scope = open_scope(Scope::Kind::Loop, body);
  Label header;
  place(header);
  emit_jump(Opcode::LoopHeader, scope.break_label);
  if (node.is(Kind::While)) jump_if(false, node[0], scope.break_label);
  if (node.is(Kind::For)) {
    for (const Node& test : node[1].children) {
      if (&test == &node[1].children.back()) {
        jump_if(false, test, scope.break_label);
      } else {
        evaluate_and_discard(test);
      }
    }
  }
  statement(body);
  place(scope.next_label);
  if (node.is(Kind::For)) {
    for (const Node& step : node[2].children) evaluate_and_discard(step);
  }
  if (node.is(Kind::DoWhile)) {
    jump_if(true, node[1], header);
  } else {
    emit_jump(Opcode::Jump, header);
  }
  place(scope.break_label);
  scopes_.pop_front();
}

void FunctionCompiler::foreach_statement(const Node& node) {
  const Node& key = node[1];
  const Node& target = node[2];
  if (key.is(Kind::ByReference)) runtime::fatal("Key element cannot be a reference", line_);
  if (key.is(Kind::Array)) runtime::fatal("Cannot use list as key element", line_);
  const bool by_reference = target.is(Kind::ByReference) || binds_references(target);
  const bool in_place = by_reference && (is_place(node[0]) || is_call(node[0]));
  const Operand subject = in_place ? reference_to(node[0]) : expression(node[0]);
  emit(Opcode::StartIteration, subject).extra = by_reference ? 1 : 0;
  const Operand iterator = last().result = push_temporary(kIteratorSlots);

  Scope& scope = open_scope(Scope::Kind::Loop, node[3], iterator);
  place(scope.next_label);
  emit_jump(Opcode::LoopHeader, scope.break_label);
  emit_jump(Opcode::NextValue, scope.break_label, iterator.kept()).extra = by_reference ? 1 : 0;
  const Operand value = last().result = push_temporary();
  // Assigning the value can change the array, so the key is taken first.
  const Operand key_value =
      key.present() ? emit_value(Opcode::CurrentKey, iterator.kept()).result : Operand();
  assign_to(target, value);
  if (key.present()) assign_to(key, key_value);
  top_ = iterator.index() + kIteratorSlots;
  statement(node[3]);
  emit_jump(Opcode::Jump, scope.next_label);
  place(scope.break_label);
  emit(Opcode::Free, iterator);
  scopes_.pop_front();
}

void FunctionCompiler::switch_statement(const Node& node) {
  const Operand subject = expression(node[0]);
  const bool holds_subject = subject.is(Operand::Kind::Temporary);
  const std::vector<Node>& cases = node[1].children;
  Scope& scope = open_scope(Scope::Kind::Switch, node[1], holds_subject ? subject : Operand());
  std::vector<Label> bodies(cases.size());
  Label* fallback = &scope.break_label;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (cases[index][0].present()) {
      const Operand value = expression(cases[index][0]);
      emit_jump(Opcode::JumpIfTrue, bodies[index],
                emit_value(Opcode::Equal, subject.kept(), value).result);
    } else if (std::exchange(fallback, &bodies[index]) != &scope.break_label) {
      runtime::fatal("Switch statements may only contain one default clause", cases[index].line);
    }
  }
  emit_jump(Opcode::Jump, *fallback);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    place(bodies[index]);
    statement(cases[index][1]);
  }
  place(scope.break_label);
  if (holds_subject) emit(Opcode::Free, subject);
  scopes_.pop_front();
}

void FunctionCompiler::global_statement(const Node& name) {
  if (!name.is(Kind::Variable)) refuse_node(name);
  if (name.text == "argc" || name.text == "argv") {
    runtime::refuse("the predefined variable $" + name.text, line_);
  }
  if (is_this(name)) runtime::fatal("Cannot use $this as global variable", line_);
  emit_value(Opcode::GlobalVariable).extra = program_.script().global_slots.at(name.text);
  emit(Opcode::Bind, variable(name.text), last().result);
}

void FunctionCompiler::static_statement(const Node& node) {
  std::vector<std::string>& statics = function_.statics;
  if (node.text == "this") runtime::fatal("Cannot use $this as static variable", line_);
  if (!lasting_.insert(node.text).second) {
    runtime::fatal("Duplicate declaration of static variable $" + node.text, line_);
  }
  const std::uint32_t index = statics.size();
  statics.push_back(node.text);
  Label ready;
  emit_jump(Opcode::JumpIfStaticReady, ready).extra = index;
  const Operand initial =
      node[0].present() ? expression(node[0]) : constant(runtime::Value::null());
  emit_value(Opcode::StaticVariable, initial).extra = index;
  emit(Opcode::Free, last().result);
  place(ready);
  emit_value(Opcode::StaticVariable).extra = index;
  emit(Opcode::Bind, variable(node.text), last().result);
}

void FunctionCompiler::const_statement(const Node& declarator) {
  const std::string word = runtime::lowercase(runtime::unqualified(declarator.text));
  if (word == "true" || word == "false" || word == "null") {
    runtime::fatal(
        fmt::format("Cannot redeclare constant '{}'", runtime::unqualified(declarator.text)),
        line_);
  }
  const Operand value = constant_expression(declarator[0], /*allows_new=*/true);
  emit(Opcode::DefineConstant, constant(declarator.text), value);
}

void FunctionCompiler::declare_statement(const Node& node) {
  for (const Node& directive : node[0].children) {
    if (!runtime::same_name(directive.text, "strict_types")) {
      runtime::refuse(fmt::format("declare({})", directive.text), line_);
    }
    if (std::ranges::none_of(leading_declares_, [&](const Node& each) { return &each == &node; })) {
      runtime::fatal("strict_types declaration must be the very first statement in the script",
                     line_);
    }
    if (node[1].present())
      runtime::fatal("strict_types declaration must not use block mode", line_);
    const runtime::Value value = literal_value(directive[0]);
    if (!value.is(runtime::Type::Int) || value.bits() > 1) {
      runtime::fatal("strict_types declaration must have 0 or 1 as its value", line_);
    }
    program_.strict_types = value.as_bool();
  }
}

}  // namespace offtrace::bytecode
