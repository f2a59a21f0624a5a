// Code that is all about one variable. Parts that are drawn one by one seldom meet on the same
// value, and a mistake needs them to: one to change it, one to use it, and one to show the result.
#include <algorithm>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

constexpr int kTriesToMention = 6;
constexpr int kLeafDepth = 3;
constexpr Types kSubjects = kScalars | Type::Row | Type::Map | Type::Object | Type::Callable;

struct Typed {
  Node value;
  Type type = Type::Any;
};

struct Operation {
  Node (*write)(Context&, Type);
  Type result;
};

// Those that have special cases in most compilers.
constexpr Operation kTouchyOperations[] = {
    {identity, Type::Number}, {identity, Type::Float},  {identity, Type::Int},
    {cast, Type::Int},        {cast, Type::Float},      {cast, Type::Bool},
    {comparison, Type::Bool}, {comparison, Type::Bool}, {zero_test, Type::Bool},
    {narrowed, Type::Number}, {sign, Type::Number},     {quotient, Type::Number},
    {shift, Type::Int},       {modulo, Type::Tiny},     {nested_operand, Type::Number},
};

bool mentions(const Node& code, const Node& subject) {
  return code == subject || std::ranges::any_of(code.children, [&](const Node& child) {
           return mentions(child, subject);
         });
}

// What an operation on a `subject` is likely to give.
Type draw_result(Context& context, Type subject) {
  if (context.random.percent(30)) return Type::Bool;
  if (kScalars.has(subject) && context.random.percent(55)) return subject;
  if (context.random.percent(50))
    return context.random.one_of({Type::Tiny, Type::Int, Type::Int, Type::Number});
  return context.storable_type(kScalars);
}

// An operation on the variable in focus, or failing that the variable itself.
Typed operation_on(Context& context, const Place& subject) {
  const double cost_before = context.scope.cost;
  for (int attempt = 0; attempt < kTriesToMention; ++attempt) {
    context.scope.cost = cost_before;
    Type type = draw_result(context, subject.type);
    Node value;
    if (subject.type == Type::Object && context.random.percent(35)) {
      value = class_test(context, type = Type::Bool);
    } else if (kArrays.has(subject.type) && context.random.percent(25)) {
      value = array_size(context, type = Type::Tiny);
    } else if (kScalars.has(subject.type) && context.random.percent(60)) {
      const Override only_leaves(context.scope.depth, kLeafDepth);
      const Operation& operation = context.random.pick(kTouchyOperations);
      value = operation.write(context, type = operation.result);
    } else {
      value = context.expression(type);
    }
    if (value != subject.node && mentions(value, subject.node)) return {std::move(value), type};
  }
  return {subject.node, subject.type};
}

// A test is sometimes branched on, which compiles to other code than keeping its result.
Node shown(Context& context, Typed result) {
  if (result.type != Type::Bool || context.random.percent(35))
    return observed(context, std::move(result.value), result.type);
  return if_then(std::move(result.value), nodes(observed(context, integer(1), Type::Tiny)));
}

void add_walk(Context& context, Nodes& out, const Place& array) {
  const Type type = context.element_of(array.type);
  const Node element = variable(context.fresh_name(type));
  const Nested nested(context, 4);
  Node body = block(nodes(observed(context, element, type)));
  out.push_back(node(Kind::Foreach, nodes(array.node, none(), element, std::move(body))));
}

void add_use(Context& context, Nodes& out, const Place& subject) {
  const bool is_callee = subject.type == Type::Callable ||
                         (subject.type == Type::Object && context.random.percent(55));
  if (is_callee && call_statement(context, out)) return;
  if (kArrays.has(subject.type) && context.random.percent(25))
    return add_walk(context, out, subject);
  if (context.random.percent(30)) {
    // The variable, or an element or property of it.
    if (const auto place = find_place(context, kNumbers | Type::Loose, Use::Update)) {
      Node change = place->checked && context.random.percent(50) ? assigned(context, *place)
                                                                 : updated(context, *place);
      if (context.random.percent(50)) out.push_back(statement(std::exchange(change, place->node)));
      out.push_back(observed(context, std::move(change), place->type));
      return;
    }
  }
  const auto add_operation = [&](Nodes& code) {
    code.push_back(shown(context, operation_on(context, subject)));
  };
  context.uses(Feature::Exceptions, 30) ? add_where_caught(context, out, add_operation)
                                        : add_operation(out);
}

// `$fresh = [usual, usual, other, awkward][time & 3]`: the value changes, and the path does not.
std::optional<Place> add_cycling_variable(Context& context, Nodes& out) {
  Node time = time_of(context, context.random.one_of({4, 4, 1000}));
  if (!time.present()) return std::nullopt;
  const Type type = context.storable_type(kSubjects);
  Nodes values(2, context.leaf(type));
  values.push_back(context.random.percent(50) ? values[0] : awkward_value(context, type));
  values.push_back(awkward_value(context, type));
  context.charge(8);
  Node key = binary(Operator::BitAnd, std::move(time), integer(3));
  return context.declare(out, type, index(array(std::move(values)), std::move(key)));
}

// Returns the statement that writes the subject through a closure or an alias, or None.
Node add_hidden_route(Context& context, Nodes& out, const Place& subject) {
  if (!subject.node.is(Kind::Variable)) return none();
  if (context.uses(Feature::Closures, 60)) {
    const Node writer = variable(context.fresh_name("write"));
    context.charge(30);
    const Override scope(context.scope,
                         Scope{.variables = {subject}, .in_callback = true, .depth = 1});
    Node body = block(nodes(changed(context, subject)));
    Node used = list(nodes(by_reference(subject.node)));
    out.push_back(statement(assign(
        writer, node(Kind::Closure, nodes(list(), none(), std::move(body), std::move(used))))));
    return statement(call(writer));
  }
  if (!context.uses(Feature::References, 60)) return none();
  const Place alias = {variable(context.fresh_name(subject.type)), subject.type};
  out.push_back(statement(assign_reference(alias.node, subject.node)));
  return changed(context, alias);
}

void add_write(Context& context, Nodes& out, const Place& subject) {
  if (kArrays.has(subject.type) && context.random.percent(50) && reshaping(context, out)) return;
  if (context.random.percent(subject.type == Type::Object ? 40 : 15) &&
      call_statement(context, out))
    return;
  // Another variable may hold the same object.
  const Override focus(context.scope.focus, none());
  const auto other = find_variable(context, subject.type, Use::Read);
  context.scope.focus = other && subject.type == Type::Object ? other->node : subject.node;
  const auto place = find_place(context, kData, Use::Write);
  out.push_back(changed(context, place.value_or(subject)));
}

}  // namespace

// Code that gets hot on usual values of a variable, and then meets an awkward one.
bool changing_input(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const bool cycles = context.random.percent(45);
  const std::optional<Place> subject =
      cycles ? add_cycling_variable(context, out) : find_variable(context, kSubjects, Use::Update);
  if (!subject) return false;
  {
    const Override focus(context.scope.focus, subject->node);
    for (int uses = context.random.one_of({1, 1, 2}); uses > 0; --uses)
      add_use(context, out, *subject);
  }
  if (cycles) return true;
  Node change = statement(assign(subject->node, awkward_value(context, subject->type)));
  out.push_back(if_then(late_condition(context), nodes(std::move(change))));
  return true;
}

// The same operation before and after a write that a compiler may not see.
bool read_write_read(Context& context, Nodes& out) {
  if (!context.has_room()) return false;
  const Type type = context.storable_type(kScalars | kArrays | Type::Object);
  std::optional<Place> subject = find_variable(context, type, Use::Reference);
  if (!subject || context.random.percent(35))
    subject = context.declare(out, type, context.expression(type));
  const Node hidden_write = add_hidden_route(context, out, *subject);
  if (context.random.percent(35))
    out.push_back(statement(assign(subject->node, literal(context, type))));

  const Override focus(context.scope.focus, subject->node);
  Typed reading = {subject->node, type};
  if (context.random.percent(80)) {
    // Calls are paid for once, so they stay out of what is written twice.
    const Override purity(context.scope.purity, Purity::NoEffects);
    reading = operation_on(context, *subject);
  }
  out.push_back(shown(context, reading));
  hidden_write.present() ? out.push_back(hidden_write) : add_write(context, out, *subject);
  out.push_back(shown(context, std::move(reading)));
  return true;
}

}  // namespace offtrace::fuzz
