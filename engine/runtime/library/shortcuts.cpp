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

template <bool kGreatest>
Value quick_extreme(Arguments given) {
  if (given.size() < 2) return {};
  std::int64_t best = given[0].as_int();
  for (const Value& value : given) {
    if (!value.is(Type::Int)) return {};
    best = kGreatest ? std::max(best, value.as_int()) : std::min(best, value.as_int());
  }
  return Value::integer(best);
}

Value quick_abs(Arguments given) {
  if (are<Type::Float>(given)) return Value::number(std::fabs(given[0].as_float()));
  if (!are<Type::Int>(given) || given[0].as_int() == INT64_MIN) return {};
  return Value::integer(std::abs(given[0].as_int()));
}

Value quick_key_exists(Arguments given) {
  if (!are<Type::Int, Type::Array>(given) && !are<Type::String, Type::Array>(given)) return {};
  return Value::boolean(given[1].as_array()->find(Key::of(given[0])) != nullptr);
}

template <Type kType>
Value quick_type_test(Arguments given) {
  if (given.size() != 1 || given[0].is(Type::Reference)) return {};
  return Value::boolean(given[0].is(kType));
}

template <double (*kFunction)(double)>
Value quick_float(Arguments given) {
  return are<Type::Float>(given) ? Value::number(kFunction(given[0].as_float())) : Value();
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
    {"abs", quick_abs},
    {"array_key_exists", quick_key_exists},
    {"chr", quick_chr},
    {"cos", quick_float<std::cos>},
    {"count", quick_count},
    {"exp", quick_float<std::exp>},
    {"floor", quick_float<std::floor>},
    {"intdiv", quick_intdiv},
    {"is_array", quick_type_test<Type::Array>},
    {"is_int", quick_type_test<Type::Int>},
    {"is_string", quick_type_test<Type::String>},
    {"max", quick_extreme<true>},
    {"min", quick_extreme<false>},
    {"ord", quick_ord},
    {"sin", quick_float<std::sin>},
    {"sqrt", quick_float<std::sqrt>},
    {"strlen", quick_strlen}};

}  // namespace

Shortcut find_shortcut(std::string_view name) {
  for (const auto& [builtin, shortcut] : kShortcuts) {
    if (builtin == name) return shortcut;
  }
  return nullptr;
}

}  // namespace offtrace::runtime::library
