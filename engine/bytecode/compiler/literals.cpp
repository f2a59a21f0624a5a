// Constant expressions: what they may hold, and those that the compiler works out itself.
#include "engine/syntax/literals.h"

#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/bytecode/optimizer.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/library/library.h"

namespace offtrace::bytecode {
namespace {

using runtime::Array;
using runtime::Type;
using runtime::Value;

Value literal_array(const Node& node) {
  Value result = Value::adopt(Array::make(node.children.size()));
  for (const Node& element : node.children) {
    const bool keyed = element.is(Kind::Pair);
    Value value = literal_value(keyed ? element[1] : element);
    if (!value.is_defined()) return {};
    if (keyed) {
      const Value key = literal_value(element[0]);
      if (key.is(Type::Array)) runtime::fatal("Illegal offset type", element.line);
      if (!key.is(Type::Int) && !key.is(Type::String)) return {};
      result.as_array()->at(runtime::Key::of(key)) = std::move(value);
    } else if (!result.as_array()->append(std::move(value))) {
      return {};
    }
  }
  return result;
}

bool is_constant_operator(syntax::Operator op) {
  using syntax::Operator;
  return (op >= Operator::Add && op <= Operator::BitNot && op != Operator::Pipe) ||
         (op >= Operator::CastInt && op <= Operator::CastObject);
}

void check_constant_class(const Node& node) {
  if (!node[0].is(Kind::Name) && !node[0].is(Kind::String)) {
    runtime::fatal(
        runtime::same_name(node[1].text, "class")
            ? "(expression)::class cannot be used in constant expressions"
            : "Dynamic class names are not allowed in compile-time class constant references",
        node.line);
  }
  if (class_source_of(node[0].text) != ClassSource::Static) return;
  runtime::fatal(runtime::same_name(node[1].text, "class")
                     ? "static::class cannot be used for compile-time class name resolution"
                     : R"("static::" is not allowed in compile-time constants)",
                 node.line);
}

// Of the node itself, whatever its children are.
bool may_be_constant(const Node& node) {
  switch (node.kind) {
    case Kind::Unary:
    case Kind::Binary: return is_constant_operator(node.op);
    case Kind::Integer:
    case Kind::Float:
    case Kind::String:
    case Kind::Constant:
    case Kind::Array:
    case Kind::Index:
    case Kind::Conditional:
    case Kind::ClassConstant:
    case Kind::New: return true;
    default: return category_of(node.kind) == syntax::Category::Part && !node.is(Kind::ByReference);
  }
}

// PHP looks a name up only when the default is needed.
bool names_nothing(const Node& node) {
  if (node.is(Kind::Constant))
    return node.text.starts_with("__") ||
           (literal_value(node).is_defined() && literal_value(node).type() <= Type::Bool);
  if (node.is(Kind::ClassConstant)) return runtime::same_name(node[1].text, "class");
  return may_be_constant(node) && !node.is(Kind::New) &&
         std::ranges::all_of(node.children, names_nothing);
}

}  // namespace

void check_constant_expression(const Node& node, bool allows_new) {
  if (node.is(Kind::Closure) || node.is(Kind::Property) ||
      (is_call(node) && !node.children.back().children.empty() &&
       node.children.back()[0].is(Kind::CallablePlaceholder))) {
    runtime::refuse("a closure or a property in a constant expression", node.line);
  }
  if (!may_be_constant(node)) {
    runtime::fatal("Constant expression contains invalid operations", node.line);
  }
  if (node.is(Kind::New) && !allows_new) {
    runtime::fatal("New expressions are not supported in this context", node.line);
  }
  if (node.is(Kind::ClassConstant)) check_constant_class(node);
  for (const Node& child : node.children) check_constant_expression(child, allows_new);
}

Value folded_default(const Program& program, const Node& node, Surroundings around) {
  if (!node.present() || !names_nothing(node)) return {};
  if (Value literal = literal_value(node); literal.is_defined()) return literal;
  if (node.is(Kind::Array)) return Array::generate(1, [](std::uint32_t) { return Value::null(); });
  const bool knows_self = around.cls != nullptr && around.cls->kind != runtime::Class::Kind::Trait;
  if (node.is(Kind::ClassConstant) && class_source_of(node[0].text) == ClassSource::Self &&
      knows_self)
    return Value::string(around.cls->name);

  Program alone{.path = program.path};
  alone.functions.emplace_back();  // the script, which this is not
  Function& function = alone.functions.emplace_back();
  if (around.function != nullptr) function.name = around.function->name;
  FunctionCompiler(alone, function, around.cls).compile_initializer(node);
  optimize(alone, {}, /*verify_passes=*/false);
  const Instruction& first = function.code[1];
  return first.opcode == Opcode::Return && first.a.is(Operand::Kind::Constant)
             ? alone.constant(first.a)
             : Value();
}

Value literal_value(const Node& node) {
  switch (node.kind) {
    case Kind::Integer: return Value::integer(syntax::integer_value(node));
    case Kind::Float: return Value::number(syntax::float_value(node));
    case Kind::String: return runtime::Heap::current().literal(node.text);
    case Kind::Constant: return runtime::builtin_constant(runtime::without_root(node.text));
    case Kind::Array: return literal_array(node);
    case Kind::Unary:
      if (node.op != syntax::Operator::Minus) return {};
      return operate_on_numbers(runtime::Operation::Multiply, literal_value(node[0]),
                                Value::integer(-1));
    default: return {};
  }
}

}  // namespace offtrace::bytecode
