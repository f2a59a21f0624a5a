// The commonest cases of the builtins that inner loops call, without the work of a general call.
#include <algorithm>
#include <cmath>

#include "engine/runtime/heap.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

using Arguments = std::span<const Value>;

template <Type... kTypes>
bool are(Arguments arguments) {
  std::size_t index = 0;
  return arguments.size() == sizeof...(kTypes) && (arguments[index++].is(kTypes) && ...);
}

Value quick_strlen(Arguments given) {
  return are<Type::String>(given) ? size_value(given[0].text().size()) : Value();
}

Value quick_count(Arguments given) {
  return are<Type::Array>(given) ? size_value(given[0].as_array()->size()) : Value();
}

Value quick_ord(Arguments given) {
  if (!are<Type::String>(given) || given[0].text().size() != 1) return {};
  return Value::integer(static_cast<unsigned char>(given[0].text()[0]));
}

Value quick_min(Arguments given) {
  if (!are<Type::Int, Type::Int>(given)) return {};
  return Value::integer(std::min(given[0].as_int(), given[1].as_int()));
}

Value quick_max(Arguments given) {
  if (!are<Type::Int, Type::Int>(given)) return {};
  return Value::integer(std::max(given[0].as_int(), given[1].as_int()));
}

Value quick_sqrt(Arguments given) {
  return are<Type::Float>(given) ? Value::number(std::sqrt(given[0].as_float())) : Value();
}

Value quick_chr(Arguments given) {
  if (!are<Type::Int>(given) || given[0].bits() > UINT8_MAX) return {};
  return Value::share(Heap::current().character(given[0].bits()));
}

Value quick_intdiv(Arguments given) {
  if (!are<Type::Int, Type::Int>(given) || given[1].as_int() <= 0) return {};
  return Value::integer(given[0].as_int() / given[1].as_int());
}

constexpr std::pair<std::string_view, Shortcut> kShortcuts[] = {
    {"chr", quick_chr}, {"intdiv", quick_intdiv}, {"strlen", quick_strlen}, {"count", quick_count},
    {"ord", quick_ord}, {"min", quick_min},       {"max", quick_max},       {"sqrt", quick_sqrt}};

}  // namespace

Shortcut find_shortcut(std::string_view name) {
  for (const auto& [builtin, shortcut] : kShortcuts) {
    if (builtin == name) return shortcut;
  }
  return nullptr;
}

}  // namespace offtrace::runtime::library
