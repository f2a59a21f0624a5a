// What the generator remembers while it writes: the program's declarations, and the state of the
// function it is in.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/syntax/ast.h"
#include "fuzz/generator/types.h"

namespace offtrace::fuzz {

// A variable, element, property or constant.
struct Place {
  syntax::Node node;
  Type type = Type::Small;
  bool writable = true;
  bool referable = true;  // no accessor stands in for it
  bool optional = false;  // may be unset, so it is read with `??`
  bool checked = false;   // a type declaration rejects wrong values
  bool own = false;       // an object whose private properties are in reach
  bool pinned = false;    // has this type only for now, so no alias may be made of it
  int range = 0;          // for a clock, which counts up to this as time goes on
};

struct Parameter {
  std::string name;
  Type type = Type::Small;
  bool declared = false;  // has a type declaration
  bool by_reference = false;
  bool has_default = false;
  bool variadic = false;
  int range = 0;  // as in Place
};

struct Routine {
  enum class Form : std::uint8_t { Function, Method, StaticMethod, Generator, Callback };

  std::string name;
  Form form = Form::Function;
  std::vector<Parameter> parameters;
  Type result = Type::Small;  // of a generator, what it yields
  bool declares_result = false;
  bool throws = false;
  bool is_private = false;
  double cost = 0;    // expressions evaluated by one call
  double yields = 0;  // values from one call of a generator
};

struct Property {
  Place place;  // its node is an Identifier
  syntax::Flag visibility = syntax::Flag::Public;
};

struct Declarations {
  std::vector<syntax::Node> statements;
  // A routine joins when it is complete, so calls cannot form a cycle.
  std::vector<Routine> routines;
  Routine callback;               // the signature of every Callable
  std::vector<Place> everywhere;  // constants and static properties
  std::vector<Place> globals;
  Type row_element = Type::Small;
  Type map_element = Type::Small;

  // Every class has all the properties and methods, so any object will do at any site.
  std::vector<std::string> classes;
  std::vector<Property> properties;
  std::string object_type = "object";
  std::vector<std::string> exceptions = {"Exception", "RuntimeException", "Error"};

  // Of its wild code: the names in it, and the forms that it was made of.
  std::set<std::string, std::less<>> wild_words;
  std::vector<std::size_t> forms;
};

// How a function keeps what it has seen, so that a wrong value reaches the output.
enum class Sink : std::uint8_t { None, Sum, Mix, Tally, Log, Text, Echo };

// A loop or switch that `break` and `continue` count.
struct JumpTarget {
  bool is_loop = true;
  syntax::Node advance;  // a statement that has to run before `continue`, or None
};

// Code that can be written again further on.
struct Remembered {
  syntax::Node node;
  Type type = Type::Any;
};

// What holds at one point of a function, and is restored when a nested block ends.
struct Position {
  double frequency = 1;  // times this point runs in one call
  int nesting = 0;
  bool may_throw = false;  // an exception would be caught
  bool in_finally = false;
  std::size_t first_target = 0;  // no jump may leave a finally block
};

enum class Purity : std::uint8_t { Free, NoEffects, Constant };

struct Scope {
  std::vector<Place> variables;
  std::vector<Remembered> expressions;
  std::vector<syntax::Node> statements;
  std::vector<JumpTarget> targets;
  Position at;

  std::optional<Type> result;   // absent where there is nothing to return from
  std::optional<Type> yielded;  // present in a generator
  bool in_callback = false;     // where calling a Callable could recurse for ever
  bool in_class = false;
  bool in_fiber = false;
  // Present where a loop's limit can be a parameter, of which the optimizer knows nothing.
  std::optional<std::vector<syntax::Node>> limit_parameters;
  syntax::Node focus;  // a variable to draw far more often than the others, or None
  Sink sink = Sink::None;
  Purity purity = Purity::Free;
  int depth = 0;  // of the expression being written

  int room = 0;        // statements left to write
  int calls_owed = 0;  // by the next loop, so that the program's routines get hot too
  double budget = 0;
  double cost = 0;
  double yields = 0;
};

}  // namespace offtrace::fuzz
