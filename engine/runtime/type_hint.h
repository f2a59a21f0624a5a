// Declared types of parameters, results and properties, and how values are fitted to them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/runtime/value.h"

namespace offtrace::runtime {

struct Class;
class Context;

// What `self` and `static` stand for where a type was written.
struct TypeScope {
  const Class* self = nullptr;
  const Class* called = nullptr;
};

struct TypeHint {
  enum Bit : std::uint16_t {
    kNull = 1U << 0,
    kFalse = 1U << 1,
    kTrue = 1U << 2,
    kInt = 1U << 3,
    kFloat = 1U << 4,
    kString = 1U << 5,
    kArray = 1U << 6,
    kObject = 1U << 7,
    kCallable = 1U << 8,
    kResource = 1U << 9,  // only as a part of `mixed`
    kStatic = 1U << 10,
    kVoid = 1U << 11,
    kNever = 1U << 12,
    kBool = kFalse | kTrue,
    kMixed = kNull | kBool | kInt | kFloat | kString | kArray | kObject | kResource,
  };

  // The bits that admit each runtime::Type. No hint has them all, so none admits the engine's own.
  static constexpr std::array<std::uint16_t, 10> kNeeded = {
      UINT16_MAX, kNull, kBool, kInt, kFloat, UINT16_MAX, kString, kArray, kObject, UINT16_MAX};

  std::uint16_t bits = 0;
  std::vector<std::string> classes;  // any one of them will do

  // Adds one alternative: a built-in type's name, or else a class's.
  void add(std::string_view name);
  bool is_declared() const { return bits != 0 || !classes.empty(); }
  // Whether every value of this type fits as it is.
  bool admits(Type type) const {
    const std::uint16_t needed = kNeeded[static_cast<std::size_t>(type)];
    return (bits & needed) == needed || !is_declared();
  }
  // As PHP's messages spell it, with the classes that `scope` knows in the place of their words.
  std::string to_string(TypeScope scope = {}) const;
};

// What `self` or `parent` means inside the class `self`. Null for any other name.
const Class* relative_class(std::string_view name, const Class* self);

bool fits_exactly(Context& context, const Value& value, const TypeHint& hint, TypeScope scope = {});

// Converts `value` as PHP does when it passes an argument, or returns false and leaves it alone.
// `strict` is the strict_types of the code that supplies the value.
bool coerce(Context& context, Value& value, const TypeHint& hint, bool strict,
            TypeScope scope = {});

}  // namespace offtrace::runtime
