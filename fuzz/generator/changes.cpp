// Warm up, then change: once the code is hot, break one thing that its trace took for granted.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// Another PHP type within the same Type: an int becomes a float or a string, or is about to
// overflow. For an object or a callable, another class or callee.
bool retyping(Context& context, Nodes& out) {
  const auto target = find_place(
      context, Type::Number | Type::Loose | Type::Object | Type::Callable | Type::Any, Use::Write);
  if (!target) return false;
  Node value;
  if (fitting(Type::Loose).has(target->type) && context.random.percent(50)) {
    if (target->type == Type::Loose && context.random.percent(50)) {
      value = unary(Operator::CastString, context.leaf(Type::Small));
    } else {
      value = context.random.percent(70) ? literal(context, Type::Float) : constant("PHP_INT_MAX");
    }
  } else {
    value = literal(context, target->type);
  }
  out.push_back(statement(assign(target->node, std::move(value))));
  return true;
}

struct Change {
  bool (*write)(Context&, Nodes&);
  Feature feature;
};

constexpr std::array<Change, 8> kChanges = {{
    {retyping, Feature::Core},
    {retyping, Feature::Core},
    {assignment, Feature::Core},
    {reshaping, Feature::Arrays},
    {removal, Feature::Unset},
    {removal, Feature::Maps},
    {alias, Feature::References},
    {rebinding, Feature::References},
}};

}  // namespace

bool late_change(Context& context, Nodes& out) {
  Nodes then;
  for (int attempt = 0; attempt < 6 && then.empty(); ++attempt) {
    const Nested nested(context, 0.2);
    const Change& change = context.random.pick(kChanges);
    if (context.has(change.feature)) change.write(context, then);
  }
  if (then.empty()) return false;
  out.push_back(if_then(late_condition(context), std::move(then)));
  return true;
}

}  // namespace offtrace::fuzz
