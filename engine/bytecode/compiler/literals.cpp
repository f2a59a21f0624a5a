// Works out the expressions that PHP's compiler turns into constants.
#include "engine/syntax/literals.h"

#include "engine/bytecode/compiler/function_compiler.h"
#include "engine/runtime/library/library.h"

namespace offtrace::bytecode {
namespace {

using runtime::Type;
using runtime::Value;

Value literal_array(const Node& node) {
  Value result = Value::adopt(runtime::Array::make(node.children.size()));
  for (const Node& element : node.children) {
    const bool keyed = element.is(Kind::Pair);
    Value value = literal_value(keyed ? element[1] : element);
    if (!value.is_defined()) return {};
    if (keyed) {
      const Value key = literal_value(element[0]);
      if (!key.is(Type::Int) && !key.is(Type::String)) return {};
      result.as_array()->at(runtime::Key::of(key)) = std::move(value);
    } else if (!result.as_array()->append(std::move(value))) {
      return {};
    }
  }
  return result;
}

}  // namespace

Value literal_value(const Node& node) {
  switch (node.kind) {
    case Kind::Integer: return Value::integer(syntax::integer_value(node));
    case Kind::Float: return Value::number(syntax::float_value(node));
    case Kind::String: return Value::string(node.text);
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
