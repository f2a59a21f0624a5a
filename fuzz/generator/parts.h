// The parts listed in weights.h, and the pieces that they borrow from each other.
#pragma once

#include <functional>
#include <optional>

#include "fuzz/generator/context.h"

namespace offtrace::fuzz {

#define ROW(part, ...) Node part(Context& context, Type type);
OFFTRACE_EXPRESSION_PARTS(ROW)
#undef ROW

#define ROW(part, ...) bool part(Context& context, Nodes& out);
OFFTRACE_STATEMENT_PARTS(ROW)
#undef ROW

// literals.cpp. A constant expression, unless the type holds objects or callables.
Node literal(Context& context, Type type);
// A small value of any of PHP's types, whatever the program's features.
Node odd_value(Context& context);
// A value of the type that code compiled for its usual values may get wrong. Likewise.
Node awkward_value(Context& context, Type type);
Node shift_count(Context& context);
Node map_key(Context& context);

// places.cpp
enum class Use : std::uint8_t {
  Read,
  Write,
  Update,     // read and written, so it must exist
  Reference,  // updated through an alias
  Remove,
};
std::optional<Place> find_place(Context& context, Types types, Use use);
// The same, without elements and properties.
std::optional<Place> find_variable(Context& context, Types types, Use use);
Node read(Context& context, Place place);

// conditions.cpp. The first is false while the code warms up; the second is seldom true.
Node late_condition(Context& context);
Node rare_condition(Context& context);
// The time by one of the clocks in scope, scaled to count up to about `range`. None without one.
Node time_of(Context& context, int range);
Operator ordering(Context& context);

// assignments.cpp. An expression that changes the place from its old value, or None.
Node updated(Context& context, const Place& place);
Node assigned(Context& context, const Place& place);
// A statement that updates the place if its type allows, and otherwise assigns to it.
Node changed(Context& context, const Place& place);
// A value for a type declaration, which may have to convert it or, late in the run, reject it.
Node for_declaration(Context& context, Type type);

// branches.cpp. Adds a break, continue, return or throw, if any is possible.
bool add_jump(Context& context, Nodes& out);
Node returned(Context& context);
bool add_retry_or_stop(Context& context, Nodes& out);

// loops.cpp
void add_hot_loop(Context& context, Nodes& out, int trips);
// A trip count that the budget allows, or 0.
int draw_trips(Context& context);
// `locals` are what the loop's header sets, and `advance` what has to run before `continue`.
Nodes loop_body(Context& context, std::vector<Place> locals, double trips, int most,
                const Node& advance = none());
Node foreach_over(Context& context, Node subject, Type key_type, Type element, double trips);

// observation.cpp
void open_sink(Context& context, Nodes& out);
// For a callee, a sink that with_sink() can fold into its result.
void open_sink_for(Context& context, Nodes& out, Type result);
Node with_sink(Context& context, Node result);
// A statement that keeps the value, or None if the sink does not take its type.
Node record(Context& context, Node value, Type type);
// A statement that keeps the exact value of any type, wherever the function has a sink.
Node observed(Context& context, Node value, Type type);
// An array of the sink and the variables, which tells apart every type and bit.
Node snapshot(Context& context, std::size_t most_variables);

// exceptions.cpp
Node throwing(Context& context);
Nodes catch_clauses(Context& context);
// Has `write` add code that may throw, inside a `try` unless one encloses it already.
void add_where_caught(Context& context, Nodes& out, const std::function<void(Nodes&)>& write);

// functions.cpp
inline constexpr int kClockRange = 8;  // how far a parameter that is a clock counts
Node type_declaration(const Context& context, Type type);
Routine draw_signature(Context& context, Routine::Form form);
// A scope with the routine's parameters and whatever is visible everywhere.
Scope scope_of(const Context& context, const Routine& routine, double budget);
Nodes parameter_list(Context& context, const Routine& routine);
void add_locals(Context& context, Nodes& out, int count);
// A short function of the given kind, written in the current scope. Raises the routine's cost.
Node define(Context& context, Kind kind, Routine& routine);
void declare_function(Context& context);
void declare_recursive_function(Context& context);

// calls.cpp
inline constexpr const char* kNamespace = "App";
// A string that names one of the program's functions.
Node function_name(const Context& context, const std::string& unqualified);
// Adds the calls that the scope owes, with other statements between them.
void add_owed_calls(Context& context, Nodes& out);
bool can_call(const Context& context, const Routine& routine);
std::optional<Nodes> arguments_for(Context& context, const Routine& routine);

// generators.cpp, closures.cpp, classes.cpp, conditions.cpp
void declare_generator(Context& context);
void declare_callbacks(Context& context);
Node named_callback(Context& context);
// Sometimes passes the value through a closure that declares its result to be of `type`.
Node checked_as(Context& context, Node value, const std::string& type);
inline constexpr std::string_view kHiddenPrefix = "hidden_";  // of a method behind __call
void declare_classes(Context& context);
void declare_enum(Context& context);

// wild/wild.cpp. The second is what the wild code that has been written needs.
Nodes wild_program(Context& context);
Nodes wild_declarations(Context& context);

// unused.cpp
void remove_unused_declarations(Node& file);

}  // namespace offtrace::fuzz
