// The start and the end of a function: its frame, its parameters and its last return.
#include <algorithm>

#include "engine/bytecode/compiler.h"
#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {

using runtime::TypeHint;

namespace {

// Visits the statements of the file, and of the bare blocks among them.
template <typename Visit>
void for_each_top_level(const Node& list, const Visit& visit) {
  for (const Node& node : list.children) {
    if (node.is(Kind::Block)) {
      for_each_top_level(node, visit);
    } else {
      visit(node);
    }
  }
}

}  // namespace

void compile(const Node& file, Program& program) {
  Function& script = program.functions.emplace_back();
  script.name = "{main}";
  // Counted in the file as written: `namespace` and `use` are statements too, and resolving drops
  // them.
  const auto is_declare = [](const Node& node) { return node.is(Kind::Declare); };
  const std::size_t leading_declares =
      std::ranges::find_if_not(file.children, is_declare) - file.children.begin();
  const std::optional<Node> resolved = resolve_names(program, file);
  // PHP meets the diagnostics in the order of the source, and none after an error.
  const auto sort_diagnostics = [&] {
    std::ranges::stable_sort(program.diagnostics, {}, &CompileDiagnostic::line);
  };
  try {
    FunctionCompiler(program, script, nullptr)
        .compile_script(resolved ? *resolved : file, leading_declares);
  } catch (const runtime::Stop& stop) {
    sort_diagnostics();
    std::erase_if(program.diagnostics,
                  [&](const CompileDiagnostic& each) { return each.line > stop.line; });
    throw;
  }
  sort_diagnostics();
}

void FunctionCompiler::compile_script(const Node& file, std::size_t leading_declares) {
  leading_declares_ = std::span(file.children).first(leading_declares);
  scan_file(file, program_, function_.variables);
  for (Slot index = 0; index < function_.variables.size(); ++index) {
    function_.global_slots.emplace(function_.variables[index], kHeaderSlots + index);
  }
  begin(file);

  // Functions at the top level exist from the start. Compiling them first also lets calls know
  // which arguments go by reference.
  std::optional<runtime::Stop> error;
  std::uint32_t error_in_function_at = UINT32_MAX;
  for_each_top_level(file, [&](const Node& node) {
    if (!node.is(Kind::Function) || error) return;
    try {
      const Function& function = program_.functions[compile_function(program_, node, {})];
      check_new_function(program_, function, program_.top_level_functions);
      program_.top_level_functions[function.name] = &function;
    } catch (const runtime::Stop& stop) {
      error = stop;
      error_in_function_at = node.line;
    }
  });
  // PHP goes through the file in order, so an error before that function is the one that it gives.
  for_each_top_level(file, [&](const Node& node) {
    if (node.line < error_in_function_at) top_level_statement(node);
  });
  if (error) throw runtime::Stop(*error);
  finish(file.end_line);
}

void FunctionCompiler::top_level_statement(const Node& node) {
  if (node.is(Kind::ClassLike)) {
    line_ = node.line;
    const std::uint32_t number = compile_class(program_, node, true);
    emit(Opcode::DeclareClass).extra = number;
  } else if (!node.is(Kind::Function)) {
    statement(node);
  }
}

void FunctionCompiler::compile_body(const Node& declaration) {
  for (const runtime::Parameter& parameter : function_.parameters) {
    function_.variables.push_back(parameter.name);
  }
  function_.variables.insert(function_.variables.end(), function_.captures.begin(),
                             function_.captures.end());
  lasting_.insert(function_.captures.begin(), function_.captures.end());
  const Node& body = declaration[2];
  line_ = declaration.line;
  begin(body);
  for (const Node& parameter : declaration[0].children)
    function_.parameter_lines.push_back(parameter.line);
  receive_parameters(declaration[0]);
  store_promoted(declaration[0]);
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
  emit_return(constant_expression(value, /*allows_new=*/false));
  // PHP reports a lone missing constant where its value was needed, and line 0 stands for that.
  if (!value.is(Kind::Constant)) return;
  for (Instruction& instruction : function_.code) instruction.line = 0;
}

Operand FunctionCompiler::constant_expression(const Node& node, bool allows_new) {
  check_constant_expression(node, allows_new);
  in_constant_expression_ = true;
  const Operand value = expression(node);
  in_constant_expression_ = false;
  return value;
}

void FunctionCompiler::begin(const Node& body) {
  constexpr std::size_t kUsualLength = 32;
  function_.code.reserve(kUsualLength);
  body_ = &body;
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
      emit(Opcode::Assign, slot, constant_expression(parameters[index][1], /*allows_new=*/true));
      place(given);
    }
    if (parameter.type.is_declared()) emit(Opcode::CheckArgument, slot).extra = index;
  }
}

void FunctionCompiler::store_promoted(const Node& parameters) {
  for (const Node& parameter : parameters.children) {
    if (!written_visibility(parameter)) continue;
    line_ = parameter.line;
    const Place property{Operand(Operand::Kind::Kept, kContextSlot),
                         {{Kind::Property, constant(parameter.text)}}};
    if (parameter.has(syntax::Flag::ByReference)) {
      bind(property, reference_to(Place{variable(parameter.text)}));
    } else {
      discard(assign(property, variable(parameter.text)));
    }
    top_ = function_.variables_end();
  }
}

void FunctionCompiler::finish(std::uint32_t line) {
  line_ = line;
  const TypeHint& type = function_.return_type;
  if (type.is_declared() && type.bits != TypeHint::kVoid) {
    emit_return(emit_value(Opcode::CheckResult).result);
  } else {
    emit_return(checked_for_reference(returned_value({}), {}));
  }
  function_.static_values.resize(function_.statics.size());
}

Operand FunctionCompiler::variable(std::string_view name) const {
  const bool in_script = &function_ == &program_.script();
  if (is_superglobal(name) || (in_script && (name == "argc" || name == "argv"))) {
    runtime::refuse(fmt::format("the predefined variable ${}", name), line_);
  }
  return {Operand::Kind::Variable, slots_.find(name)->second};
}

void FunctionCompiler::diagnose(runtime::Level level, std::string message) {
  program_.diagnose(level, std::move(message), line_);
}

}  // namespace offtrace::bytecode
