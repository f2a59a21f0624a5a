// Reads the PHP-style signatures in the tables of builtins.
#include <algorithm>

#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes and returns what comes before the separator, or all of the text if there is none.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

TypeHint parse_type(std::string_view text) {
  TypeHint type;
  if (skip(text, "?")) type.add("null");
  while (!text.empty()) type.add(take_until(text, "|"));
  return type;
}

Parameter parse_parameter(std::string_view text) {
  Parameter parameter;
  if (text.find_first_of("&.$") != 0) parameter.type = parse_type(take_until(text, " "));
  parameter.by_reference = skip(text, "&");
  parameter.variadic = skip(text, "...");
  skip(text, "$");
  parameter.name = take_until(text, " = ");
  parameter.default_text = text;
  return parameter;
}

std::uint32_t passes_of(const Parameter& parameter) {
  std::uint32_t passes = 0;
  for (const Type type :
       {Type::Null, Type::Bool, Type::Int, Type::Float, Type::String, Type::Array, Type::Object}) {
    if (parameter.type.admits(type)) passes |= Callable::pass_for(type, parameter.by_reference);
  }
  return passes;
}

}  // namespace

Callable parse_signature(const Row& row) {
  std::string_view text = row.signature;
  Callable callable;
  callable.builtin = row.function;
  callable.is_final = skip(text, "final ");
  if (skip(text, "private ")) callable.visibility = Visibility::Private;
  callable.is_static = skip(text, "static ");
  callable.name = take_until(text, "(");
  for (std::string_view list = take_until(text, ")"); !list.empty();) {
    const Parameter& added =
        callable.parameters.emplace_back(parse_parameter(take_until(list, ", ")));
    if (added.default_text.empty() && !added.variadic) ++callable.required;
  }
  for (std::size_t index = 0; index < callable.passes.size(); ++index) {
    if (const Parameter* parameter = callable.parameter_for(index))
      callable.passes[index] = passes_of(*parameter);
  }
  if (skip(text, ": ")) callable.return_type = parse_type(text);
  return callable;
}

}  // namespace offtrace::runtime::library
