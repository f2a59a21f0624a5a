// What a program declares and uses, matched by name alone. That is a guess, which is enough:
// the predicate has the last word on every candidate.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reducers/outline.h"

namespace offtrace::reducers {

// Anything with a name, other than a variable.
struct Symbol {
  enum class Space : std::uint8_t { Function, Class, Method, Property, Constant, Label };

  Space space;
  std::string key;

  friend bool operator==(const Symbol&, const Symbol&) = default;
  friend bool operator<(const Symbol& left, const Symbol& right) {
    return left.space != right.space ? left.space < right.space : left.key < right.key;
  }
};

// In both cases the site's own text is the name.
std::optional<Symbol> declared_by(const Site& site);
std::optional<Symbol> used_by(const Site& site);

// Every mention of one variable in one scope, in source order. A mention is a Variable, a
// Parameter, or the Declarator of a `static`.
struct Variable {
  std::string name;
  const Site* scope = nullptr;
  std::vector<const Site*> mentions;
};

bool mentions_variable(const Site& site);
// Whether the mention gives its variable a value.
bool defines_variable(const Site& mention);

// In order of appearance, without $this and the superglobals.
std::vector<Variable> variables_of(const Outline& outline);

// The calls that name a function or method, and for a constructor the `new`s of its class.
std::vector<const Site*> calls_of(const Outline& outline, const Site& function);

// `stem`, with a number if the program has a variable of that name.
std::string unused_variable_name(const Outline& outline, const std::string& stem);

}  // namespace offtrace::reducers
