// Compiles expressions, apart from places, assignments and calls.
#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"

namespace offtrace::bytecode {
namespace {

using runtime::same_name;
using runtime::Value;
using syntax::Operator;

std::optional<runtime::Operation> operation_for(Operator op) {
  switch (op) {
#define ROW(name, spelling) \
  case Operator::name: return runtime::Operation::name;
    OFFTRACE_ARITHMETIC(ROW)
#undef ROW
    default: return std::nullopt;
  }
}

std::optional<Opcode> opcode_for(Operator op) {
  if (const auto operation = operation_for(op)) return static_cast<Opcode>(*operation);
  switch (op) {
    case Operator::Equal: return Opcode::Equal;
    case Operator::NotEqual: return Opcode::NotEqual;
    case Operator::Identical: return Opcode::Identical;
    case Operator::NotIdentical: return Opcode::NotIdentical;
    case Operator::Less:
    case Operator::Greater: return Opcode::Less;
    case Operator::LessOrEqual:
    case Operator::GreaterOrEqual: return Opcode::LessOrEqual;
    case Operator::Spaceship: return Opcode::Spaceship;
    case Operator::Not: return Opcode::Not;
    case Operator::BitNot: return Opcode::BitNot;
    case Operator::CastBool: return Opcode::CastBool;
    case Operator::CastInt: return Opcode::CastInt;
    case Operator::CastFloat: return Opcode::CastFloat;
    case Operator::CastString: return Opcode::CastString;
    case Operator::CastArray: return Opcode::CastArray;
    case Operator::CastObject: return Opcode::CastObject;
    case Operator::Clone: return Opcode::Clone;
    default: return std::nullopt;
  }
}

bool suits_jump_table(const Node& condition) {
  const Value value = literal_value(condition);
  return value.is(runtime::Type::Int) || value.is(runtime::Type::String);
}

// PHP then reads the subject of a `match` only once, and not for each comparison.
bool has_jump_table(const std::vector<Node>& arms) {
  std::size_t count = 0;
  for (const Node& arm : arms) {
    for (const Node& condition : arm[0].children) {
      if (!suits_jump_table(condition)) return false;
      ++count;
    }
  }
  return count >= 2;
}

// That of its first value.
std::uint32_t line_of_array(const Node& node) {
  if (node.is(Kind::Pair)) return line_of_array(node[1]);
  return node.is(Kind::Array) && !node.children.empty() ? line_of_array(node[0]) : node.line;
}

bool is_made_of_literals(const Node& node) {
  return literal_value(node).is_defined() ||
         ((node.is(Kind::Unary) || node.is(Kind::Binary)) && opcode_for(node.op) &&
          std::ranges::all_of(node.children, is_made_of_literals));
}

// Whether PHP's compiler puts a value of its own in the node's place.
bool is_folded(const Node& node) {
  return !node.is(Kind::Integer) && !node.is(Kind::Float) && !node.is(Kind::String) &&
         is_made_of_literals(node);
}

// If all keys of an array literal are known, an array with a null under each. Copying that is
// quicker than adding the keys one by one.
Value pattern_of(const Node& literal, std::uint32_t capacity) {
  Value pattern = Value::adopt(runtime::Array::make(capacity));
  for (const Node& element : literal.children) {
    if (element.is(Kind::Pair) && (element[0].is(Kind::String) || element[0].is(Kind::Integer))) {
      pattern.as_array()->at(runtime::Key::of(literal_value(element[0])));
    } else if (element.is(Kind::Pair) || element.is(Kind::Spread) ||
               !pattern.as_array()->append(Value::null())) {
      return {};
    }
  }
  const bool are_distinct = pattern.as_array()->size() == literal.children.size();
  return are_distinct && !literal.children.empty() ? pattern : Value();
}

}  // namespace

Operand FunctionCompiler::expression(const Node& node) {
  line_ = node.line;
  if (Value value = literal_value(node); value.is_defined()) return constant(std::move(value));
  if (is_place(node)) return read(node, Fetch::Read);
  if (is_call(node)) return call(node);
  switch (node.kind) {
    case Kind::Constant: return named_constant(node);
    case Kind::Array: return array_literal(node, line_of_array(node));
    case Kind::Interpolation: return interpolation(node);
    case Kind::Unary: return unary(node);
    case Kind::Binary: return binary(node);
    case Kind::Assign: return assignment(node);
    case Kind::AssignReference: return assign_reference(node);
    case Kind::CompoundAssign:
      if (node.op == Operator::Coalesce) return assign_if_null(node);
      return update(node[0], *operation_for(node.op), &node[1], false);
    case Kind::Conditional: return conditional(node);
    case Kind::Match: return match(node);
    case Kind::Isset: return isset(node);
    case Kind::Empty: return emit_value(Opcode::Not, read(node[0], Fetch::Empty)).result;
    case Kind::InstanceOf: {
      const Operand value = expression(node[0]);
      return emit_value(Opcode::InstanceOf, value, class_reference(node[1], ClassUse::MayBeMissing))
          .result;
    }
    case Kind::ClassConstant: return class_constant(node);
    case Kind::New: return new_object(node);
    case Kind::Closure:
    case Kind::ArrowFunction: return closure(node);
    case Kind::Exit:
      if (node.children.size() > 1) refuse_node(node);
      emit(Opcode::Exit, node.children.empty() ? constant(Value::integer(0)) : expression(node[0]));
      return constant(Value::null());
    default: refuse_node(node);
  }
}

// Whatever temporaries the expression needs are free again afterwards.
void FunctionCompiler::expression_into(Operand destination, const Node& node) {
  const Slot top = top_;
  move_into(destination, expression(node));
  top_ = top;
}

void FunctionCompiler::evaluate_and_discard(const Node& node) {
  const Slot top = top_;
  if (!assign_in_parallel(node)) discard(expression(node));
  top_ = top;
}

void FunctionCompiler::jump_if(bool truth, const Node& condition, Label& label) {
  const Slot top = top_;
  const bool is_and = condition.is(Kind::Binary) && condition.op == Operator::LogicalAnd;
  const bool is_or = condition.is(Kind::Binary) && condition.op == Operator::LogicalOr;
  if (condition.is(Kind::Unary) && condition.op == Operator::Not) {
    jump_if(!truth, condition[0], label);
  } else if (is_and || is_or) {
    Label decided;
    jump_if(is_or, condition[0], truth == is_or ? label : decided);
    jump_if(truth, condition[1], label);
    place(decided);
  } else {
    emit_jump(truth ? Opcode::JumpIfTrue : Opcode::JumpIfFalse, label, expression(condition));
  }
  top_ = top;
}

Operand FunctionCompiler::named_constant(const Node& node) {
  const std::string_view name = runtime::without_root(node.text);
  const bool in_script = &function_ == &program_.script();
  const bool in_trait = class_ != nullptr && class_->kind == runtime::Class::Kind::Trait;
  const std::string function = in_script ? "" : function_.name;
  if (same_name(name, "__LINE__")) return constant(Value::integer(node.line));
  if (same_name(name, "__FILE__")) return constant(program_.path);
  if (same_name(name, "__NAMESPACE__")) return constant("");
  if (same_name(name, "__FUNCTION__")) return constant(function);
  if (same_name(name, "__TRAIT__")) return constant(in_trait ? class_->name : "");
  if (same_name(name, "__METHOD__")) {
    const bool is_method = class_ != nullptr && !function_.is_closure && !function.empty();
    return constant(is_method ? class_->name + "::" + function : function);
  }
  if (same_name(name, "__CLASS__")) {
    if (!in_trait) return constant(class_ != nullptr ? class_->name : "");
    return emit_value(Opcode::ClassName, class_reference({.kind = Kind::Name, .text = "self"}))
        .result;
  }
  if (same_name(name, "__DIR__") || same_name(name, "__PROPERTY__")) {
    runtime::refuse(std::string(name), line_);
  }
  if (name == runtime::kDeprecatedConstant) {
    emit(Opcode::PrepareFunction, constant("constant"));
    const Node argument{.kind = Kind::String, .line = node.line, .text = std::string(name)};
    const Operand result =
        finish_call({.kind = Kind::List, .children = {argument}}, nullptr, line_);
    last().variant |= kLeavesNoTrace;
    return result;
  }
  emit_value(Opcode::ReadConstant, constant(name)).extra = was_bare_in_namespace(node) ? 1 : 0;
  return last().result;
}

// What PHP works out at compile time gets the line of the outermost literal that it is part of.
Operand FunctionCompiler::array_literal(const Node& node, std::uint32_t outermost_line) {
  const auto unwrapped = [](const Node& element) {
    return literal_value(element.is(Kind::Spread) ? element[0] : element);
  };
  if (std::ranges::all_of(node.children,
                          [&](const Node& element) { return unwrapped(element).is_defined(); })) {
    for (const Node& element : node.children) {
      if (!element.is(Kind::Spread) || unwrapped(element).is(runtime::Type::Array)) continue;
      runtime::fatal(fmt::format("Only arrays and Traversables can be unpacked, {} given",
                                 value_name(unwrapped(element))),
                     line_);
    }
  }
  const bool is_list = node.children.empty() || !node[0].is(Kind::Pair);
  const std::uint32_t capacity = is_list ? node.children.size() : 0;
  const Value pattern = pattern_of(node, capacity);
  emit_value(Opcode::NewArray, pattern.is_defined() ? constant(pattern) : Operand()).extra =
      capacity;
  const Operand array = last().result;
  for (const Node& element : node.children) {
    if (!element.present()) runtime::fatal("Cannot use empty array elements in arrays", line_);
    if (element.is(Kind::Spread)) {
      emit(Opcode::AddElements, array.kept(), expression(element[0]));
    } else {
      const bool keyed = element.is(Kind::Pair);
      const Operand key = keyed ? expression(element[0]) : Operand();
      const Node& value = keyed ? element[1] : element;
      Operand added;
      if (value.is(Kind::Array) && !literal_value(value).is_defined()) {
        added = array_literal(value, outermost_line);
      } else {
        added = value.is(Kind::ByReference) ? reference_to(value[0]) : expression(value);
        if (is_folded(value)) line_ = outermost_line;
      }
      const std::uint32_t position = &element - node.children.data();
      if (!pattern.is_defined()) {
        emit(Opcode::AddElement, array.kept(), key, added);
      } else if (added.is(Operand::Kind::Constant)) {
        pattern.as_array()->value_at(position) = program_.constant(added);
      } else {
        emit(Opcode::FillElement, array.kept(), {}, added).extra = position;
      }
    }
    top_ = array.index() + 1;
  }
  return array;
}

// More is about to be joined to `text`. If a join has just made it, that should leave room.
void FunctionCompiler::expect_growth(Operand text) {
  if (last().opcode == Opcode::Concat && last().result == text) last().variant = kWillGrow;
}

Operand FunctionCompiler::interpolation(const Node& node) {
  Operand text = expression(node[0]);
  // Each part becomes a string before the next is evaluated, unless there are just two.
  if (node.children.size() != 2 && !node[0].is(Kind::String)) {
    text = emit_value(Opcode::CastString, text).result;
  }
  for (std::size_t index = 1; index < node.children.size(); ++index) {
    expect_growth(text);
    text = emit_value(Opcode::Concat, text, expression(node[index])).result;
  }
  return text;
}

Operand FunctionCompiler::unary(const Node& node) {
  using runtime::Operation;
  const Node& operand = node[0];
  if (const auto opcode = opcode_for(node.op))
    return emit_value(*opcode, expression(operand)).result;
  switch (node.op) {
    case Operator::Plus:
    case Operator::Minus: {
      const Operand factor = constant(Value::integer(node.op == Operator::Plus ? 1 : -1));
      return emit_value(Opcode::Multiply, expression(operand), factor).result;
    }
    case Operator::PreIncrement: return update(operand, Operation::Increment, nullptr, false);
    case Operator::PreDecrement: return update(operand, Operation::Decrement, nullptr, false);
    case Operator::PostIncrement: return update(operand, Operation::Increment, nullptr, true);
    case Operator::PostDecrement: return update(operand, Operation::Decrement, nullptr, true);
    case Operator::Silence: return silence(operand);
    case Operator::Print:
      emit(Opcode::Echo, expression(operand));
      return constant(Value::integer(1));
    case Operator::Throw: emit(Opcode::Throw, expression(operand)); return constant(Value::null());
    default: refuse_node(node);
  }
}

Operand FunctionCompiler::binary(const Node& node) {
  if (node.op == Operator::LogicalAnd || node.op == Operator::LogicalOr) return truth_value(node);
  if (node.op == Operator::Coalesce) {
    const Operand result = to_temporary(read(node[0], Fetch::Quiet));
    Label done;
    emit_jump(Opcode::JumpIfSet, done, result.kept());
    expression_into(result, node[1]);
    place(done);
    return result;
  }
  Operand left = expression(node[0]);
  if (node.op == Operator::Concat) expect_growth(left);
  Operand right = expression(node[1]);
  if (node.op == Operator::LogicalXor) {
    left = emit_value(Opcode::CastBool, left).result;
    return emit_value(Opcode::NotIdentical, left, emit_value(Opcode::CastBool, right).result)
        .result;
  }
  const auto opcode = opcode_for(node.op);
  if (!opcode) refuse_node(node);
  if (node.op == Operator::Greater || node.op == Operator::GreaterOrEqual) std::swap(left, right);
  return emit_value(*opcode, left, right).result;
}

Operand FunctionCompiler::silence(const Node& operand) {
  const Operand level = emit_value(Opcode::BeginSilence).result;
  const Offset start = here();
  const Operand result = to_temporary(expression(operand));
  function_.add_region({start, here(), here(), here(), level.index(), true});
  emit(Opcode::EndSilence, level);
  return result;
}

Operand FunctionCompiler::truth_value(const Node& condition) {
  const Operand result = push_temporary();
  Label is_false;
  Label done;
  jump_if(false, condition, is_false);
  move_into(result, constant(Value::boolean(true)));
  emit_jump(Opcode::Jump, done);
  place(is_false);
  move_into(result, constant(Value::boolean(false)));
  place(done);
  return result;
}

Operand FunctionCompiler::conditional(const Node& node) {
  const Operand result = push_temporary();
  Label done;
  if (node[1].present()) {
    Label otherwise;
    jump_if(false, node[0], otherwise);
    expression_into(result, node[1]);
    emit_jump(Opcode::Jump, done);
    place(otherwise);
  } else {
    expression_into(result, node[0]);
    emit_jump(Opcode::JumpIfTrue, done, result.kept());
    emit(Opcode::Free, result);
    top_ = result.index() + 1;
  }
  expression_into(result, node[2]);
  place(done);
  return result;
}

Operand FunctionCompiler::match(const Node& node) {
  const Operand result = push_temporary();
  const std::vector<Node>& arms = node[1].children;
  Operand subject = expression(node[0]);
  const bool has_table = has_jump_table(arms);
  if (has_table) subject = to_temporary(subject);
  std::vector<Label> bodies(arms.size());
  bool may_be_table = true;
  Label* fallback = nullptr;
  for (std::size_t index = 0; index < arms.size(); ++index) {
    for (const Node& condition : arms[index][0].children) {
      const Operand value = expression(condition);
      // PHP works these out as it tries for a table, which puts them on the first line.
      if (may_be_table && condition.is(Kind::Constant) && value.is(Operand::Kind::Constant))
        line_ = node.line;
      may_be_table = may_be_table && suits_jump_table(condition);
      emit_jump(Opcode::JumpIfTrue, bodies[index],
                emit_value(Opcode::Identical, subject.kept(), value).result);
    }
    if (arms[index][0].children.empty() && std::exchange(fallback, &bodies[index]) != nullptr) {
      runtime::fatal("Match expressions may only contain one default arm", arms[index].line);
    }
  }
  if (fallback != nullptr) {
    emit_jump(Opcode::Jump, *fallback);
  } else {
    if (has_table) line_ = node.line;
    // An unset variable has had its warnings.
    emit(Opcode::UnmatchedCase, subject.is(Operand::Kind::Variable)
                                    ? emit_value(Opcode::Peek, subject).result
                                    : subject.kept());
  }
  Label done;
  for (std::size_t index = 0; index < arms.size(); ++index) {
    place(bodies[index]);
    expression_into(result, arms[index][1]);
    emit_jump(Opcode::Jump, done);
  }
  place(done);
  if (subject.is(Operand::Kind::Temporary)) emit(Opcode::Free, subject);
  top_ = result.index() + 1;
  return result;
}

Operand FunctionCompiler::class_reference(const Node& node, ClassUse use) {
  if (node.is(Kind::ClassLike)) {
    emit_value(Opcode::DeclareClass).extra = compile_class(program_, node, false);
    return last().result;
  }
  const bool is_written = node.is(Kind::Name) || node.is(Kind::String);
  const ClassSource source = is_written ? class_source_of(node.text) : ClassSource::Operand;
  Operand name;
  if (!is_written) {
    name = expression(node);
    if (name.is(Operand::Kind::Constant)) runtime::fatal("Illegal class name", line_);
  } else if (source == ClassSource::Operand) {
    if (class_source_of(runtime::without_root(node.text)) != ClassSource::Operand) {
      runtime::fatal(fmt::format("'{}' is an invalid class name", node.text), line_);
    }
    name = constant(runtime::without_root(node.text));
  } else if (in_constant_expression_ ? use == ClassUse::ForItsName && class_ != nullptr
                                     : &function_ != &program_.script()) {
    check_class_source(source, {class_, &function_}, line_);
  }
  Instruction& find = emit_value(Opcode::FindClass, name);
  find.variant = static_cast<std::uint8_t>(source);
  find.extra = static_cast<std::uint32_t>(use);
  return find.result;
}

Operand FunctionCompiler::class_constant(const Node& node) {
  if (!node[1].is(Kind::Identifier)) runtime::refuse("dynamic class constants", line_);
  if (!same_name(node[1].text, "class")) {
    const Operand cls = class_reference(node[0]);
    const std::uint8_t source = in_constant_expression_ ? last().variant : 0;
    emit_value(Opcode::ClassConstant, cls, constant(node[1].text)).variant = source;
    return last().result;
  }
  if (!node[0].is(Kind::Name) && !node[0].is(Kind::String)) {
    const Operand object = expression(node[0]);
    if (object.is(Operand::Kind::Constant)) runtime::fatal("Illegal class name", line_);
    if (folded_default(program_, node[0], {}).is_defined())
      runtime::refuse("::class of a constant expression", line_);
    return emit_value(Opcode::ClassName, object).result;
  }
  if (class_source_of(node[0].text) == ClassSource::Operand) {
    return constant(runtime::without_root(node[0].text));
  }
  return emit_value(Opcode::ClassName, class_reference(node[0], ClassUse::ForItsName)).result;
}

Operand FunctionCompiler::member_name(const Node& node) {
  return node.is(Kind::Identifier) ? constant(node.text) : expression(node);
}

Operand FunctionCompiler::method_name(const Node& node) {
  const Operand name = member_name(node);
  if (name.is(Operand::Kind::Constant) && !program_.constant(name).is(runtime::Type::String)) {
    runtime::fatal("Method name must be a string", line_);
  }
  return name;
}

Operand FunctionCompiler::closure(const Node& node) {
  const std::uint32_t number = compile_function(program_, node, {class_, &function_});
  emit_value(Opcode::MakeClosure).extra = number;
  const Operand result = last().result;
  const std::vector<std::string>& captures = program_.functions[number].captures;
  for (std::uint32_t index = 0; index < captures.size(); ++index) {
    Fetch fetch = Fetch::Quiet;
    if (node.is(Kind::Closure)) {
      fetch = node[3][index].is(Kind::ByReference) ? Fetch::Write : Fetch::Read;
    }
    Instruction& capture = emit(Opcode::Capture, result.kept(), variable(captures[index]));
    capture.variant = static_cast<std::uint8_t>(fetch);
    capture.extra = runtime::kClosureVariables + index;
  }
  return result;
}

}  // namespace offtrace::bytecode
