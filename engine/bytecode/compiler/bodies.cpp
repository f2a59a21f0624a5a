// The start and the end of a function: its frame, its parameters and its last return.
#include <algorithm>

#include "engine/bytecode/compiler.h"
#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {

using runtime::TypeHint;
using runtime::Value;

void compile(const Node& file, Program& program) {
  Function& script = program.functions.emplace_back();
  script.name = "{main}";
  FunctionCompiler(program, script, nullptr).compile_script(file);
}

void refuse_node(const Node& node) {
  switch (node.kind) {
    case Kind::Yield: runtime::refuse("generators (yield)", node.line);
    case Kind::Include: runtime::refuse(node.text, node.line);
    case Kind::VariableVariable: runtime::refuse("variable variables", node.line);
    case Kind::NamedArgument: runtime::refuse("named arguments", node.line);
    case Kind::CallablePlaceholder: runtime::refuse("first-class callables", node.line);
    case Kind::ShellCommand: runtime::refuse("shell commands", node.line);
    case Kind::Attributed: runtime::refuse("attributes", node.line);
    case Kind::IntersectionType: runtime::refuse("intersection types", node.line);
    case Kind::Namespace:
    case Kind::Use: runtime::refuse("namespaces", node.line);
    case Kind::HaltCompiler: runtime::refuse("__halt_compiler", node.line);
    case Kind::Unary:
    case Kind::Binary:
      runtime::refuse(fmt::format("the operator {}", spelling_of(node.op)), node.line);
    default: runtime::refuse(std::string(name_of(node.kind)), node.line);
  }
}

void FunctionCompiler::compile_script(const Node& file) {
  collect_globals(file, function_.variables);
  for (Slot index = 0; index < function_.variables.size(); ++index) {
    function_.global_slots.push_back(kHeaderSlots + index);
  }
  begin(file);

  // Functions at the top level exist from the start. Compiling them first also lets calls know
  // which arguments go by reference.
  for (const Node& node : file.children) {
    if (!node.is(Kind::Function)) continue;
    const Function& function = program_.functions[compile_function(program_, node, {})];
    check_new_function(program_, function, program_.top_level_functions);
    program_.top_level_functions[function.name] = &function;
  }
  for (const Node& node : file.children) {
    if (node.is(Kind::ClassLike)) {
      line_ = node.line;
      const std::uint32_t number = compile_class(program_, node, true);
      emit(Opcode::DeclareClass).extra = number;
    } else if (!node.is(Kind::Function)) {
      statement(node);
    }
  }
  finish(file.end_line);
}

void FunctionCompiler::compile_body(const Node& declaration) {
  for (const runtime::Parameter& parameter : function_.parameters) {
    function_.variables.push_back(parameter.name);
  }
  function_.variables.insert(function_.variables.end(), function_.captures.begin(),
                             function_.captures.end());
  const Node& body = declaration[2];
  line_ = declaration.line;
  begin(body);
  receive_parameters(declaration[0]);
  for (std::uint32_t index = 0; index < function_.captures.size(); ++index) {
    emit(Opcode::LoadCaptured, variable(function_.captures[index])).extra =
        runtime::kClosureVariables + index;
  }
  if (declaration.is(Kind::ArrowFunction)) {
    const bool returns = function_.return_type.bits != TypeHint::kNever;
    const Kind kind = returns ? Kind::Return : Kind::ExpressionStatement;
    statement({.kind = kind, .line = body.line, .children = {body}});
  } else {
    statement(body);
  }
  finish(declaration.end_line);
}

void FunctionCompiler::compile_initializer(const Node& value) {
  line_ = value.line;
  begin(value);
  emit_return(expression(value));
}

void FunctionCompiler::begin(const Node& body) {
  collect_variables(body, function_.variables);
  for (Slot index = 0; index < function_.variables.size(); ++index) {
    slots_[function_.variables[index]] = kHeaderSlots + index;
  }
  next_pending_slot_ = function_.variables_end();
  function_.variables.resize(function_.variables.size() + count_returns_through_finally(body));
  function_.slot_count = top_ = function_.variables_end();
  outermost_labels_ = labels_in(body);
  emit(Opcode::Enter).extra = function_.required;
}

void FunctionCompiler::receive_parameters(const Node& parameters) {
  for (std::uint32_t index = 0; index < function_.parameters.size(); ++index) {
    const runtime::Parameter& parameter = function_.parameters[index];
    const Operand slot = variable(parameter.name);
    line_ = parameters[index].line;
    if (index >= function_.required && !parameter.variadic) {
      Label given;
      emit_jump(Opcode::JumpIfGiven, given).extra = index;
      emit(Opcode::Assign, slot, expression(parameters[index][1]));
      place(given);
    }
    if (parameter.type.is_declared()) emit(Opcode::CheckArgument, slot).extra = index;
  }
}

void FunctionCompiler::finish(std::uint32_t line) {
  line_ = line;
  const TypeHint& type = function_.return_type;
  if (type.is_declared() && type.bits != TypeHint::kVoid) {
    emit_return(emit_value(Opcode::CheckResult).result);
  } else {
    emit_return(constant(Value::null()));
  }
  function_.static_values.resize(function_.statics.size());
}

Operand FunctionCompiler::variable(std::string_view name) const {
  if (name == "GLOBALS" || name == "argc" || name == "argv" || name == "_GET" || name == "_POST" ||
      name == "_COOKIE" || name == "_FILES" || name == "_SERVER" || name == "_ENV" ||
      name == "_REQUEST") {
    runtime::refuse(fmt::format("the predefined variable ${}", name), line_);
  }
  const auto found = slots_.find(name);
  if (found == slots_.end())
    runtime::fatal("Constant expression contains invalid operations", line_);
  return {Operand::Kind::Variable, found->second};
}

void FunctionCompiler::diagnose(runtime::Level level, std::string message) {
  program_.diagnostics.push_back({level, std::move(message), line_});
}

}  // namespace offtrace::bytecode
