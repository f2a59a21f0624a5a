// The outline of a program: declarations, hot functions, and the loops that drive them.
#include "fuzz/generator/generator.h"

#include <algorithm>

#include "fuzz/generator/members.h"
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

constexpr int kMostRounds = 400;
constexpr int kWorkOfLarge = 4;  // times the profile's

// In a namespace, PHP cannot tell which function a call means until it runs.
void enter_namespace(Context& context) {
  Nodes& out = context.program.statements;
  out.push_back(named(Kind::Namespace, kNamespace, nodes(none())));
  if (context.has(Feature::AllWild)) return;
  Nodes imports;
  for (const char* class_name : {"ArithmeticError", "ArrayAccess", "DivisionByZeroError", "Error",
                                 "ErrorException", "Exception", "Fiber", "Iterator",
                                 "RuntimeException", "stdClass", "Throwable", "TypeError"}) {
    imports.push_back(node(Kind::Import, nodes(name(class_name), none())));
  }
  out.push_back(node(Kind::Use, std::move(imports)));
}

// Warnings are shown, hidden, counted or thrown. Returns whether they are thrown.
bool add_warning_policy(Context& context) {
  Nodes& out = context.program.statements;
  if (!context.has(Feature::ErrorHandler)) {
    if (context.uses(Feature::Wild, 85) || context.uses(Feature::Coercions, 80))
      out.push_back(statement(call("error_reporting", nodes(integer(0)))));
    return false;
  }
  const bool throws = context.random.percent(50);
  Node reaction = throws ? statement(unary(Operator::Throw, new_object("ErrorException")))
                         : echo(nodes(string("!")));
  Node handler =
      node(Kind::Closure, nodes(list(), none(), block(nodes(std::move(reaction))), list()));
  out.push_back(statement(call("set_error_handler", nodes(std::move(handler)))));
  return throws;
}

void declare_constants_and_globals(Context& context) {
  Declarations& program = context.program;
  for (int count = context.random.between(1, 2); count > 0; --count) {
    if (context.has(Feature::Constants)) {
      const Type type = context.storable_type(kScalars | Type::Row);
      const std::string constant_name = context.fresh_name("C");
      program.statements.push_back(
          node(Kind::Const, nodes(declarator(constant_name, literal(context, type)))));
      program.everywhere.push_back(
          {.node = constant(constant_name), .type = type, .writable = false});
    }
    if (context.has(Feature::Globals)) {
      const Type type = context.storable_type(kScalars | Type::Row);
      program.globals.push_back(context.declare(program.statements, type, literal(context, type)));
    }
  }
}

void declare_callees(Context& context) {
  if (context.has(Feature::Enums)) declare_enum(context);
  Nodes& out = context.program.statements;
  if (context.has(Feature::References) && context.has(Feature::Functions))
    out.push_back(stock("same"));
  if (context.has(Feature::Iterators)) out.push_back(stock("Cursor"));
  if (context.has(Feature::Destructors)) out.push_back(stock("Census"));
  if (context.has(Feature::Fibers)) out.push_back(stock("in_fiber"));
  if (context.uses(Feature::Functions, 50)) declare_function(context);
  if (context.has(Feature::Closures)) declare_callbacks(context);
  if (context.has(Feature::Classes)) declare_classes(context);
  if (context.has(Feature::Recursion)) declare_recursive_function(context);
  if (context.has(Feature::Functions)) declare_function(context);
  if (context.has(Feature::Generators)) declare_generator(context);
  if (context.uses(Feature::Generators, 40)) declare_generator(context);
}

// What is declared under an `if` is bound at run time, so calls to it are compiled knowing nothing.
void defer_declarations(Context& context, Node& file) {
  for (Node& each : file.children) {
    const bool declares = each.is(Kind::Function) || each.is(Kind::ClassLike);
    if (declares && context.random.percent(70))
      each = if_then(boolean(true), nodes(std::move(each)));
  }
}

// Each of these features is idle without a variable to work on.
void add_needed_locals(Context& context, Nodes& out) {
  constexpr std::array<std::pair<Feature, Type>, 6> kNeeded = {{{Feature::Classes, Type::Object},
                                                                {Feature::Closures, Type::Callable},
                                                                {Feature::Arrays, Type::Row},
                                                                {Feature::Maps, Type::Map},
                                                                {Feature::Polymorphism, Type::Any},
                                                                {Feature::Floats, Type::Float}}};
  for (const auto& needed : kNeeded) {
    const auto holds = [&](const Place& place) { return place.type == needed.second; };
    if (!context.has(needed.first) || std::ranges::any_of(context.scope.variables, holds)) continue;
    context.declare(out, needed.second,
                    needed.second == Type::Callable ? context.expression(needed.second)
                                                    : literal(context, needed.second));
  }
  // A second name for an object, from before the loop, so that no trace sees them to be one.
  if (const auto object = find_variable(context, Type::Object, Use::Update);
      object && context.random.percent(40))
    context.declare(out, Type::Object, object->node);
}

// Locals, and a loop over them that takes about the scope's budget.
void add_hot_code(Context& context, Nodes& out, bool looping) {
  open_sink(context, out);
  add_locals(context, out,
             context.has(Feature::Pressure) ? context.random.between(8, 20)
                                            : context.random.between(2, 4));
  add_needed_locals(context, out);
  const int size =
      context.random.between(3, (context.has(Feature::Large) ? 2 : 1) * context.profile.statements);
  context.scope.room = size;
  const bool has_callees = !context.program.routines.empty() || context.has(Feature::Closures);
  const int calls = has_callees ? context.random.one_of({0, 1, 1, 1, 2, 2}) : 0;
  if (!looping) {
    context.scope.calls_owed = calls;
    add_owed_calls(context, out);
    context.add_statements(out, 2, size);
    return;
  }
  if (context.random.percent(15)) context.add_statement(out);
  // Fewer trips leave more of the budget to inner loops and calls.
  const double iteration_cost = (10 + 6 * size) * context.random.one_of({1, 1, 2}) + 40 * calls;
  context.scope.calls_owed = calls;
  add_hot_loop(
      context, out,
      std::max(static_cast<int>(context.affordable(iteration_cost)), context.random.between(3, 5)));
  if (context.random.percent(20)) context.add_statement(out);
}

// If it is to be called many times, its first parameter is a clock.
Routine declare_hot_function(Context& context, double work, bool throws) {
  const int calls = context.profile.is_brief ? context.random.one_of({1, 100})
                                             : context.random.one_of({1, 1, 10, 10, 30, 30, 100});
  Routine routine = {.name = context.fresh_name("hot"), .result = Type::Any, .throws = throws};
  const bool declared = context.has(Feature::TypeDeclarations);
  if (calls > 1)
    routine.parameters.push_back({.name = context.fresh_name(Type::Tiny),
                                  .type = Type::Tiny,
                                  .declared = declared,
                                  .range = kClockRange});
  for (int count = context.random.between(0, 3); count > 0; --count) {
    const Type type =
        context.storable_type(kScalars | kArrays | Type::Object | Type::Callable | Type::Any);
    routine.parameters.push_back(
        {context.fresh_name(type), type, declared && context.random.percent(70)});
  }

  const Override scope(context.scope, scope_of(context, routine, work / calls));
  context.scope.in_fiber = context.has(Feature::Fibers);
  context.scope.limit_parameters.emplace();
  Nodes body;
  add_hot_code(context, body,
               calls < 100 || (!context.profile.is_brief && context.random.percent(50)));
  // A variable that is not returned can die inside the loop.
  body.push_back(return_value(snapshot(context, context.random.one_of({1, 3, 30, 30, 30}))));
  routine.cost = context.scope.cost;
  Nodes parameters = parameter_list(context, routine);
  for (Node& limit : *context.scope.limit_parameters) parameters.push_back(std::move(limit));
  context.program.statements.push_back(
      function(routine.name, std::move(parameters), none(), std::move(body)));
  return routine;
}

Node shown(Node value) {
  return echo(nodes(call("serialize", nodes(std::move(value))), string("\n")));
}

Node catching_all(Node attempt) {
  Node report = echo(nodes(call("get_class", nodes(variable("error"))), string("\n")));
  return try_block(nodes(std::move(attempt)),
                   nodes(catch_clause("Throwable", "error", nodes(std::move(report)))));
}

// Calls the function until the work is done, with arguments that change on the way.
void add_driver(Context& context, const Routine& hot, double work) {
  Nodes& out = context.program.statements;
  const bool clocked = !hot.parameters.empty() && hot.parameters[0].range > 0;
  const int usual_least = clocked ? kClockRange : 2;
  const int least = context.profile.is_brief ? usual_least * 3 / 4 : usual_least;
  const int rounds = std::clamp(static_cast<int>(work / (hot.cost + 30)), least, kMostRounds);
  const Override scope(
      context.scope,
      Scope{.variables = context.program.everywhere, .depth = 1, .budget = work / 4});
  const Node round = variable("round");

  Nodes arguments;
  for (const Parameter& each : hot.parameters) {
    const Nested nested(context, rounds);
    context.scope.variables.push_back(
        {.node = round, .type = Type::Tiny, .writable = false, .range = rounds});
    if (each.range > 0) {
      arguments.push_back(time_of(context, each.range));
      continue;
    }
    Node usual =
        context.random.percent(50) ? literal(context, each.type) : context.expression(each.type);
    if (context.random.percent(40)) {
      Node test =
          context.random.percent(60) ? late_condition(context) : periodic_test(context, Type::Bool);
      usual = conditional(std::move(test), literal(context, each.type), std::move(usual));
    }
    arguments.push_back(std::move(usual));
  }

  const bool in_fiber = context.has(Feature::Fibers);
  if (in_fiber) arguments.insert(arguments.begin(), function_name(context, hot.name));
  Node result = call(in_fiber ? "in_fiber" : hot.name, std::move(arguments));
  const Node digest = variable("digest");
  const bool hashed = rounds > 20 && context.random.percent(50);
  Node step;
  if (hashed) {
    out.push_back(statement(assign(digest, string(""))));
    step = statement(
        assign(digest, call("md5", nodes(binary(Operator::Concat, digest,
                                                call("serialize", nodes(std::move(result))))))));
  } else {
    step = shown(std::move(result));
  }
  out.push_back(counted_for("round", integer(rounds),
                            nodes(hot.throws ? catching_all(std::move(step)) : std::move(step))));
  if (hashed) out.push_back(echo(nodes(digest, string("\n"))));
}

void add_top_level_loop(Context& context, double work, bool throws) {
  Scope top = {
      .variables = context.program.everywhere, .at = {.may_throw = throws}, .budget = work};
  top.variables.insert(top.variables.end(), context.program.globals.begin(),
                       context.program.globals.end());
  const Override scope(context.scope, std::move(top));
  Nodes code;
  add_hot_code(context, code, true);
  code.push_back(shown(snapshot(context, 30)));
  if (throws) {
    Node guarded = catching_all(none());
    guarded[0] = block(std::move(code));
    code = nodes(std::move(guarded));
  }
  for (Node& each : code) context.program.statements.push_back(std::move(each));
}

void add_typed_program(Context& context, double work) {
  Declarations& program = context.program;
  const bool warnings_throw = add_warning_policy(context);
  program.row_element = context.storable_type(kScalars);
  program.map_element =
      context.random.percent(50) ? program.row_element : context.storable_type(kScalars);
  declare_constants_and_globals(context);
  declare_callees(context);

  const int count = context.has(Feature::Large) ? context.random.between(1, 3) : 1;
  if (context.has(Feature::Large)) work = kWorkOfLarge * work / count;
  for (int made = 0; made < count; ++made) {
    if (made == 0 && context.has(Feature::TopLevel)) {
      add_top_level_loop(context, work, warnings_throw);
      continue;
    }
    const bool throws = warnings_throw || context.uses(Feature::Exceptions, 20);
    add_driver(context, declare_hot_function(context, work, throws), work);
  }
  if (context.has(Feature::Destructors))
    program.statements.push_back(shown(static_property("Census", "destroyed")));
}

}  // namespace

std::string generate_settings(std::uint64_t seed) {
  support::Random random(seed);
  std::string settings;
  const auto add = [&](const char* setting, int value) {
    settings +=
        std::string(settings.empty() ? "offtrace: " : " ") + setting + "=" + std::to_string(value);
  };
  if (random.percent(90)) {
    add("hot_loop", random.one_of({1, 2, 2, 3, 5, 8}));
    add("hot_func", random.one_of({1, 2, 2, 5, 127}));
    add("hot_side_exit", random.one_of({1, 2, 2, 4, 8}));
    if (random.percent(50)) add("hot_branch", random.one_of({1, 1, 2, 5}));
  }
  if (random.percent(35)) add("registers", random.between(3, 8));
  if (random.percent(15)) add("shuffle_registers", random.between(1, 99));
  if (random.percent(15)) add("force_exit", random.between(2, 60));
  if (random.percent(5)) add("inline_depth", random.between(0, 2));
  if (random.percent(15))
    add(random.one_of({"fold", "share", "forward", "dead_stores", "ranges", "select", "peel",
                       "lend", "returns"}),
        0);
  return settings;
}

Program generate(std::uint64_t seed, const Profile& profile) {
  Context context(support::scramble(seed), profile);
  Nodes& out = context.program.statements;
  const std::string settings =
      profile.php_version == kEngine ? generate_settings(context.random.next()) : "";
  // Low thresholds need less warming up.
  const double work =
      settings.find("hot_loop") == std::string::npos ? profile.work : profile.work / 4.0;

  if (context.has(Feature::StrictTypes)) {
    out.push_back(
        node(Kind::Declare, nodes(list(nodes(declarator("strict_types", integer(1)))), none())));
  }
  if (context.has(Feature::Namespaces)) enter_namespace(context);
  const auto heading = std::ssize(out);
  if (context.has(Feature::AllWild)) {
    for (Node& each : wild_program(context)) out.push_back(std::move(each));
  } else {
    add_typed_program(context, work);
  }
  Node file = named(Kind::File, settings, std::move(out));
  remove_unused_declarations(file);
  if (!context.program.wild_words.empty()) {
    const Nodes declarations = wild_declarations(context);
    file.children.insert(file.children.begin() + heading, declarations.begin(), declarations.end());
  }
  if (context.has(Feature::LateDeclarations)) defer_declarations(context, file);
  std::vector<std::size_t>& forms = context.program.forms;
  std::ranges::sort(forms);
  forms.erase(std::unique(forms.begin(), forms.end()), forms.end());
  return {{context.features, std::move(forms)}, std::move(file)};
}

}  // namespace offtrace::fuzz
