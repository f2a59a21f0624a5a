// PHP's conversions between types, with their warnings. None of these takes a reference.
#pragma once

#include <cstdint>
#include <string>

#include "engine/runtime/context.h"

namespace offtrace::runtime {

// As in a comparison with a bool: NAN is true, and there is no warning.
bool is_truthy(const Value& value);

// The explicit casts.
bool to_bool(Context& context, const Value& value);
std::int64_t to_int(Context& context, const Value& value);
double to_float(Context& context, const Value& value);
Value to_string(Context& context, const Value& value);
Value to_array(Context& context, const Value& value);
Value to_object(Context& context, const Value& value);

// The key that `(array)` gives a property: private and protected ones get a prefix.
Value mangled_name(const Object::Field& field);

struct PropertyName {
  std::string_view name;
  std::string_view owner;  // empty if it is public, and "*" if it is protected
};

// Takes such a key apart again.
PropertyName unmangle(std::string_view key);

// A float used where an int belongs: as a key, or with `%` or a bit operator.
std::int64_t to_int_implicitly(Context& context, double value);
// `original` is the float or the numeric string.
void warn_lost_precision(Context& context, const Value& original);

// For messages: "int", or a class's name. The second says "true" or "false" for a bool.
std::string_view type_name(const Value& value);
std::string_view value_name(const Value& value);
// A name as PHP's messages show it, which is up to its first zero byte.
inline std::string_view as_shown(std::string_view name) {
  return name.substr(0, name.find('\0'));
}
// A value as a stack trace shows it: 1.0, 'cut short...', Array, Object(Name).
std::string brief(const Value& value);

}  // namespace offtrace::runtime
