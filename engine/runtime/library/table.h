// How each family of builtins lists its members.
#pragma once

#include <span>
#include <string_view>

#include "engine/runtime/context.h"

namespace offtrace::runtime::library {

struct Row {
  // As in PHP's manual: "substr(string $string, int $offset, ?int $length = null)". A method's
  // may start with `final`, `private` or `static`. A default only marks the parameter as optional,
  // and may be `?`: the function that is not given an argument supplies its own.
  std::string_view signature;
  Builtin function;
};
using Table = std::span<const Row>;

Callable parse_signature(const Row& row);

Table array_functions();
Table array_callback_functions();
Table array_query_functions();
Table array_update_functions();
Table dump_functions();
Table encoding_functions();
Table json_functions();
Table math_functions();
Table object_functions();
Table printf_functions();
Table program_functions();
Table range_functions();
Table replace_functions();
Table rounding_functions();
Table search_functions();
Table serialize_functions();
Table sort_functions();
Table string_functions();
Table type_functions();

// Null for most builtins.
Shortcut find_shortcut(std::string_view name);

Table closure_methods();
Table error_exception_methods();
Table throwable_methods();

// What the functions that search give when they find nothing.
inline Value failure() {
  return Value::boolean(false);
}

inline Value size_value(std::size_t size) {
  return Value::integer(static_cast<std::int64_t>(size));
}

}  // namespace offtrace::runtime::library
