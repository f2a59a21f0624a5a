// The state that all parts share, and the two calls through which they combine: one that asks for
// an expression of a type, and one that asks for statements.
//
// Rules for every part:
//  - It keeps the types of types.h true, and throws only where `scope.at.may_throw`.
//  - It may decline, by returning None or false, and then adds nothing.
//  - It draws at most once among the arguments of one call, since C++ leaves their order open.
#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <utility>

#include "engine/syntax/build.h"
#include "fuzz/generator/profile.h"
#include "fuzz/generator/scope.h"
#include "support/random.h"

namespace offtrace::fuzz {

using namespace syntax::build;
using syntax::Flag;
using syntax::Kind;
using syntax::Node;
using syntax::Operator;

class Context {
 public:
  Context(std::uint64_t seed, const Profile& given);

  const Profile& profile;
  support::Random random;
  FeatureSet features;
  Declarations program;
  Scope scope;

  bool has(Feature feature) const { return features[static_cast<std::size_t>(feature)]; }
  // True for `chance` percent of the calls in a program that has the feature.
  bool uses(Feature feature, int chance) { return has(feature) && random.percent(chance); }

  Node expression(Type type);
  // A variable or a literal, or as near as the type allows.
  Node leaf(Type type);
  Node condition();
  Nodes expressions(Type type, int count);
  Node operation(Operator op, Type left, Type right);
  // The same, with the operands in either order.
  Node commuted(Operator op, Node one, Node other);

  void add_statement(Nodes& out);
  void add_statements(Nodes& out, int least, int most);
  // Statements in a scope of their own, which runs `share` as often as this one.
  Nodes body(int most, double share);

  // One of the operators, by this program's taste.
  Operator favourite(std::initializer_list<Operator> operators);
  // A type for a variable, among those that the program's features allow.
  Type storable_type(Types among = kEveryType);
  Type element_of(Type array) const;

  std::string fresh_name(std::string_view stem);
  std::string fresh_name(Type type) { return fresh_name(kStems[static_cast<std::size_t>(type)]); }
  // Keeps fresh names clear of those in a program that is already written.
  void skip_names(int count) { names_ += count; }
  // Adds `$fresh = value;` and brings the variable into scope.
  Place& declare(Nodes& out, Type type, Node value);

  void charge(double cost) { scope.cost += cost * scope.at.frequency; }
  // How many times the budget would still pay for `cost` at this point.
  double affordable(double cost) const {
    return (scope.budget - scope.cost) / (cost * scope.at.frequency);
  }
  bool has_room() const { return scope.room > 0 && scope.at.nesting < kMostNesting; }

 private:
  static constexpr int kMostNesting = 4;

  Type narrow(Type type);
  Node compound(Type type);

  std::vector<int> expression_weights_;
  std::vector<int> statement_weights_;
  std::array<int, 64> operator_weights_{};
  int most_depth_ = 2;
  int names_ = 0;
};

// Forgets, when it ends, whatever was declared or remembered since it began.
class Nested {
 public:
  // The block runs `share` times each time that the code around it does.
  Nested(Context& context, double share);
  ~Nested();
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;

 private:
  Scope& scope_;
  Position at_;
  std::size_t variables_;
  std::size_t expressions_;
  std::size_t statements_;
  std::size_t targets_;
};

// Gives a variable another value until it ends.
template <typename Value>
class Override {
 public:
  Override(Value& variable, Value value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~Override() { variable_ = std::move(saved_); }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  Value& variable_;
  Value saved_;
};

}  // namespace offtrace::fuzz
