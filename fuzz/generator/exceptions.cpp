// Exceptions that come late, out of operators, builtins and calls, and ways out through `finally`.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

constexpr double kThrowCost = 40;

Node late_or(Context& context, Node late, Node usual) {
  context.charge(kThrowCost / 4);
  return conditional(late_condition(context), std::move(late), std::move(usual));
}

// Messages are left alone: some hold the program's path.
Nodes handler(Context& context, const std::string& caught) {
  const Nested nested(context, 0.3);
  Nodes body;
  if (!caught.empty()) {
    Node fact = context.random.percent(65)
                    ? method_call(variable(caught), context.random.one_of({"getCode", "getLine"}))
                    : call("strlen", nodes(call("get_class", nodes(variable(caught)))));
    context.declare(body, Type::Small, std::move(fact));
  }
  context.add_statements(body, 0, 2);
  observation(context, body);
  return body;
}

// `leaving` is the test on which the try block is left by a jump, or None.
Nodes finally_body(Context& context, const Node& leaving = none()) {
  const Nested nested(context, 1);
  context.scope.at.in_finally = true;
  context.scope.at.first_target = context.scope.targets.size();
  Nodes body;
  // A trace that starts in here does not know which way the block was entered.
  if (context.random.percent(25)) {
    ++context.scope.room;
    counted_loop(context, body);
  }
  context.add_statements(body, 0, 2);
  if (context.scope.at.may_throw && context.random.percent(55)) {
    guarded_throw(context, body);
    // Two rare tests would seldom hold at once, and the throw would never cut a jump short.
    if (leaving.present() && context.random.percent(70)) body.back()[0] = leaving;
  } else if (body.empty()) {
    context.add_statement(body);
  }
  return body;
}

Node left_through_finally(Context& context) {
  Node test;
  {
    const Override purity(context.scope.purity, Purity::NoEffects);
    test = rare_condition(context);
  }
  Nodes body;
  {
    const Nested nested(context, 1);
    context.add_statements(body, 0, 2);
    Nodes leaving;
    if (context.scope.result && context.random.percent(50)) {
      leaving.push_back(returned(context));
    } else if (!add_jump(context, leaving)) {
      context.add_statement(leaving);
    }
    if (context.scope.targets.empty() && context.random.percent(40)) {
      body.insert(body.end(), leaving.begin(), leaving.end());
    } else {
      body.push_back(if_then(test, std::move(leaving)));
    }
  }
  return try_block(std::move(body), {}, block(finally_body(context, test)));
}

}  // namespace

Node throwing(Context& context) {
  context.charge(kThrowCost);
  Nodes arguments;
  if (context.random.percent(50)) arguments = nodes(string("thrown"), context.leaf(Type::Tiny));
  return unary(Operator::Throw,
               new_object(context.random.pick(context.program.exceptions), std::move(arguments)));
}

// The last clause takes whatever the others let through.
Nodes catch_clauses(Context& context) {
  std::vector<std::string> classes;
  if (context.random.percent(35)) {
    classes.emplace_back(context.random.one_of(
        {"DivisionByZeroError", "ArithmeticError", "TypeError", "RuntimeException", "Exception"}));
  }
  classes.emplace_back("Throwable");
  Nodes clauses;
  for (std::string& class_name : classes) {
    const std::string caught = context.random.percent(40) ? context.fresh_name("e") : "";
    clauses.push_back(catch_clause(std::move(class_name), caught, handler(context, caught)));
  }
  return clauses;
}

void add_where_caught(Context& context, Nodes& out, const std::function<void(Nodes&)>& write) {
  if (context.scope.at.may_throw) return write(out);
  Nodes body;
  {
    const Nested nested(context, 1);
    context.scope.at.may_throw = true;
    write(body);
  }
  out.push_back(try_block(std::move(body), catch_clauses(context)));
}

Node vanishing_divisor(Context& context, Type type) {
  if (!context.scope.at.may_throw) return none();
  context.charge(kThrowCost / 4);
  const auto counter = find_variable(context, fitting(Type::Tiny), Use::Read);
  if (!counter || counter->range == 0) return late_or(context, integer(0), literal(context, type));
  const int moment = context.random.between(counter->range / 2, counter->range - 1);
  return context.commuted(Operator::Subtract, counter->node, integer(moment));
}

Node failing_operation(Context& context, Type type) {
  if (!context.scope.at.may_throw) return none();
  Node value = context.expression(type);
  switch (context.random.below(5)) {
    case 0: {
      const Nested rarely(context, 0.2);
      return late_or(context, throwing(context), std::move(value));
    }
    case 1: return binary(Operator::Add, std::move(value), late_or(context, array(), integer(0)));
    case 2:
      if (kInts.has(type)) {
        Node count = countdown(context, Type::Tiny);
        if (!count.present()) count = late_or(context, integer(-1), integer(1));
        return binary(Operator::ShiftRight, std::move(value), std::move(count));
      }
      return binary(Operator::Multiply, std::move(value),
                    late_or(context, string("x"), integer(1)));
    case 3:
      if (type == Type::Small) {
        return call("intdiv", nodes(std::move(value), vanishing_divisor(context, Type::Divisor)));
      }
      [[fallthrough]];
    default:
      return binary(kInts.has(type) ? Operator::Modulo : Operator::Divide, std::move(value),
                    vanishing_divisor(context, Type::Divisor));
  }
}

bool try_catch(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  Nodes body;
  {
    const Nested nested(context, 1);
    context.scope.at.may_throw = true;
    context.add_statements(body, 0, 2);
    const auto target = find_place(context, kNumbers, Use::Update);
    if (target && context.random.percent(60)) {
      Node value = failing_operation(context, target->type);
      const bool adds = !kInts.has(target->type) && context.random.percent(50);
      body.push_back(statement(adds ? compound_assign(Operator::Add, target->node, std::move(value))
                                    : assign(target->node, std::move(value))));
    }
    context.add_statements(body, body.empty() ? 1 : 0, 2);
  }
  Nodes clauses = catch_clauses(context);
  Node finally = context.uses(Feature::Finally, 35) ? block(finally_body(context)) : none();
  out.push_back(try_block(std::move(body), std::move(clauses), std::move(finally)));
  return true;
}

bool guarded_throw(Context& context, Nodes& out) {
  if (!context.scope.at.may_throw) return false;
  Node test = rare_condition(context);
  const Nested nested(context, 0.3);
  out.push_back(if_then(std::move(test), nodes(statement(throwing(context)))));
  return true;
}

bool leave_through_finally(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const auto write = [&](Nodes& code) { code.push_back(left_through_finally(context)); };
  context.random.percent(30) ? write(out) : add_where_caught(context, out, write);
  return true;
}

}  // namespace offtrace::fuzz
