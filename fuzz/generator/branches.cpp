// Branches and jumps, which give a trace its side exits.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

bool add_loop_jump(Context& context, Nodes& out, int percent_continuing = 55) {
  const Scope& scope = context.scope;
  const int reachable = static_cast<int>(scope.targets.size() - scope.at.first_target);
  if (reachable == 0) return false;
  const int levels = context.random.percent(75) ? 1 : context.random.between(1, reachable);
  const JumpTarget& target = scope.targets[scope.targets.size() - levels];
  const bool continues = target.is_loop && context.random.percent(percent_continuing);
  if (continues && target.advance.present()) out.push_back(target.advance);
  out.push_back(node(continues ? Kind::Continue : Kind::Break,
                     nodes(levels == 1 ? none() : integer(levels))));
  return true;
}

Node branch_chain(Context& context) {
  Node test = context.random.percent(8) ? context.expression(Type::Loose) : context.condition();
  Nodes then = context.body(3, 0.6);
  Node otherwise;
  if (context.has_room() && context.random.percent(45)) {
    const Nested nested(context, 0.5);
    otherwise = context.random.percent(20) ? branch_chain(context) : block(context.body(2, 1));
  }
  return if_then(std::move(test), std::move(then), std::move(otherwise));
}

// Each copy of a variable, and each call that it is passed to, starts a new version of it for the
// compiler, with a lifetime of its own.
void add_uses_of(Context& context, Nodes& out, const Place& subject) {
  for (int count = context.random.between(0, 2); count > 0; --count) {
    Node value = subject.node;
    if (context.random.percent(50)) {
      value = context.declare(out, subject.type, std::move(value)).node;
    } else if (kInts.has(subject.type)) {
      value = binary(Operator::BitAnd, std::move(value), integer(context.random.one_of({1, 7})));
    }
    out.push_back(observed(context, std::move(value), subject.type));
  }
}

}  // namespace

Node returned(Context& context) {
  const Type type = context.scope.result.value_or(Type::Any);
  if (type == Type::Any && context.random.percent(45)) return return_value(snapshot(context, 3));
  if ((type == Type::Any || kScalars.has(type)) && context.random.percent(45)) {
    return return_value(
        foldable(context, type == Type::Any ? context.storable_type(kScalars) : type));
  }
  return return_value(context.expression(type));
}

bool add_jump(Context& context, Nodes& out) {
  if (context.scope.at.may_throw && context.random.percent(20)) {
    out.push_back(statement(throwing(context)));
    return true;
  }
  if (context.random.percent(75) && add_loop_jump(context, out)) return true;
  if (!context.scope.result) return add_loop_jump(context, out);
  out.push_back(returned(context));
  return true;
}

bool branch(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  out.push_back(branch_chain(context));
  return true;
}

// Arms so short that a compiler may run both, and select the results.
bool selection(Context& context, Nodes& out) {
  const auto target =
      find_variable(context, Type::Small | Type::Int | Type::Float | Type::Number, Use::Update);
  if (!target) return false;
  const auto arm = [&] {
    const auto other = find_variable(context, fitting(target->type), Use::Read);
    Node value = target->type == Type::Float ? floating(0) : integer(0);
    if (other && context.random.percent(60)) value = read(context, *other);
    if (context.random.percent(60)) return nodes(statement(assign(target->node, std::move(value))));
    const Operator op = context.random.one_of({Operator::Add, Operator::Subtract});
    if (target->type == Type::Int)
      return nodes(statement(compound_assign(Operator::BitXor, target->node, std::move(value))));
    return nodes(statement(compound_assign(op, target->node, literal(context, Type::Tiny))));
  };
  context.charge(3);
  Node test = context.condition();
  Nodes then = arm();
  out.push_back(if_then(std::move(test), std::move(then),
                        context.random.percent(50) ? block(arm()) : none()));
  out.push_back(observed(context, target->node, target->type));
  return true;
}

bool guarded_jump(Context& context, Nodes& out) {
  Nodes then;
  {
    const Nested nested(context, 0.3);
    if (context.has_room() && context.random.percent(30)) context.add_statement(then);
    if (!add_jump(context, then)) return false;
  }
  // A loop that is left at once never gets hot.
  Node test = then.back().is(Kind::Continue) ? context.condition() : rare_condition(context);
  out.push_back(if_then(std::move(test), std::move(then)));
  return true;
}

// A variable that is dead on one path and live on the other.
bool overwrite_or_read(Context& context, Nodes& out) {
  const auto subject = find_variable(context, fitting(Type::Any), Use::Update);
  if (!subject || !context.has_room()) return false;
  Node reading = record(context, subject->node, subject->type);
  if (!reading.present() || context.random.percent(25)) {
    const auto target = find_place(context, subject->type, Use::Write);
    if (!target || target->node == subject->node) return false;
    reading = statement(assign(target->node, subject->node));
  }
  if (context.random.percent(40)) out.push_back(statement(assigned(context, *subject)));
  add_uses_of(context, out, *subject);

  Node test = context.condition();
  Nodes then;
  Nodes otherwise = nodes(std::move(reading));
  const Nested nested(context, 0.5);
  context.add_statements(then, 0, 1);
  then.push_back(statement(assigned(context, *subject)));
  if (context.random.percent(50)) {
    if (context.random.percent(30)) std::swap(then, otherwise);
    out.push_back(if_then(std::move(test), std::move(then), block(std::move(otherwise))));
    return true;
  }
  if (context.random.percent(50)) add_loop_jump(context, then);
  out.push_back(if_then(std::move(test), std::move(then)));
  out.push_back(std::move(otherwise.front()));
  return true;
}

// The end of a searching loop: it goes round again with a new value, or stops with the old one.
// Nothing after it runs, so it is only for a loop's last statement.
bool add_retry_or_stop(Context& context, Nodes& out) {
  const auto subject = find_variable(context, kScalars, Use::Update);
  if (!subject || context.scope.result != Type::Any) return false;
  add_uses_of(context, out, *subject);
  Node goes_on = unary(Operator::Not, late_condition(context));
  Nodes again = nodes(statement(assigned(context, *subject)));
  if (!add_loop_jump(context, again, 100)) return false;
  out.push_back(if_then(std::move(goes_on), std::move(again)));
  Node result = snapshot(context, 2);
  result.children.push_back(subject->node);
  out.push_back(return_value(std::move(result)));
  return true;
}

bool switch_cases(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const Type type = context.random.percent(60) ? Type::Index : context.storable_type(kScalars);
  Node subject = context.expression(type);
  const int count = context.random.between(2, 5);
  const int default_at = context.random.between(0, count + 1);
  Nodes cases;
  for (int at = 0; at < count; ++at) {
    const Nested nested(context, 0.4);
    context.scope.targets.push_back({.is_loop = false});
    Node label = at == default_at ? none() : literal(context, type);
    Nodes body;
    if (context.random.percent(85)) context.add_statement(body);
    if (context.random.percent(70)) body.push_back(node(Kind::Break, nodes(none())));
    cases.push_back(node(Kind::Case, nodes(std::move(label), block(std::move(body)))));
  }
  out.push_back(node(Kind::Switch, nodes(std::move(subject), list(std::move(cases)))));
  return true;
}

bool forward_goto(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const std::string label = context.fresh_name("skip");
  const Nested skipped(context, 1);
  context.add_statements(out, 0, 1);
  out.push_back(if_then(context.condition(), nodes(named(Kind::Goto, label))));
  context.add_statements(out, 1, 2);
  out.push_back(named(Kind::Label, label));
  return true;
}

}  // namespace offtrace::fuzz
