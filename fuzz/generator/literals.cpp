// Literal values of every type, with the awkward ones that identities and ranges get wrong.
#include <limits>

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

constexpr std::array kTiny = {0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, -1, -1, -2, -3, 31, 64, 255};
constexpr std::array kDivisors = {1, 2, 2, 3, 3, 4, 5, 7, 8, 16, -1, -2, -3};
constexpr std::array kSmall = {100, 127, 128, -128, 256, 1000, -1000, 32767, 65535, 65536};
// Around the sizes of an immediate operand and of a float's mantissa.
constexpr std::array<std::int64_t, 10> kWide = {
    0x7FFFFFFF,  0x80000000,  -0x80000000LL,    -0x80000001LL, 0xFFFFFFFF,
    0x100000000, 0x100000001, 0x20000000000001, 1LL << 62,     -(1LL << 62)};
constexpr std::array kFloats = {0.0,  0.0,  1.0,  2.0, 0.5, 1.5, -0.5,
                                -1.0, -2.0, 0.25, 0.1, 3.0, 7.75};
constexpr std::array kExtremeFloats = {-0.0,
                                       -0.0,
                                       0x1p53,
                                       0x1p63,
                                       -0x1p63,
                                       1e308,
                                       5e-324,
                                       std::numeric_limits<double>::infinity(),
                                       -std::numeric_limits<double>::infinity(),
                                       std::numeric_limits<double>::quiet_NaN(),
                                       std::numeric_limits<double>::quiet_NaN()};
constexpr std::array kNumericStrings = {"0", "1", "3", "-2", "1.5", "0.0", "1e2", "007", " 4"};
constexpr std::array kWords = {"a", "b", "ab", "abc", "key", "Zz", "0", "1", "12", "1.0", "x y"};

Node extreme_integer(Context& context) {
  const int distance = context.random.one_of({0, 0, 0, 1, 2, 5, 70});
  const bool high = context.random.percent(60);
  if (distance != 0) return integer(high ? Limits::max() - distance : Limits::min() + distance);
  return constant(high ? "PHP_INT_MAX" : "PHP_INT_MIN");
}

Node loose_literal(Context& context) {
  if (!context.uses(Feature::LooseValues, 60)) return literal(context, Type::Number);
  switch (context.random.below(3)) {
    case 0: return null();
    case 1: return literal(context, Type::Bool);
    default: return string(context.random.pick(kNumericStrings));
  }
}

// Keys out of order make a hash table of what would be a packed array.
Node row_literal(Context& context, Type element, bool reversed) {
  Nodes elements;
  for (int key = 0; key < 4; ++key) {
    Node value = literal(context, element);
    elements.push_back(reversed ? pair(integer(3 - key), std::move(value)) : std::move(value));
  }
  return array(std::move(elements));
}

Node map_literal(Context& context) {
  const bool keyed = context.random.percent(50);
  Nodes elements;
  for (int count = context.random.between(0, 4); count > 0; --count) {
    Node value = literal(context, context.program.map_element);
    if (keyed) {
      Node key =
          context.random.percent(50) ? literal(context, Type::Word) : literal(context, Type::Index);
      value = pair(std::move(key), std::move(value));
    }
    elements.push_back(std::move(value));
  }
  return array(std::move(elements));
}

}  // namespace

Node literal(Context& context, Type type) {
  support::Random& random = context.random;
  switch (type) {
    case Type::Index: return integer(random.between(0, 3));
    case Type::Divisor: return integer(random.pick(kDivisors));
    case Type::Tiny: return integer(random.pick(kTiny));
    case Type::Small: return integer(random.percent(15) ? random.pick(kSmall) : random.pick(kTiny));
    case Type::Int:
      if (context.uses(Feature::Extremes, 35)) return extreme_integer(context);
      return random.percent(20) ? integer(random.pick(kWide)) : literal(context, Type::Small);
    case Type::Float:
      return floating(context.uses(Feature::Extremes, 25) ? random.pick(kExtremeFloats)
                                                          : random.pick(kFloats));
    case Type::Number:
      return literal(context, context.uses(Feature::Floats, 40) ? Type::Float : Type::Int);
    case Type::Bool: return boolean(random.percent(50));
    case Type::Loose: return loose_literal(context);
    case Type::Word:
    case Type::Text: return string(random.pick(kWords));
    case Type::Row:
    case Type::Grid: return row_literal(context, context.element_of(type), random.percent(6));
    case Type::Map: return map_literal(context);
    case Type::Object: context.charge(8); return new_object(random.pick(context.program.classes));
    case Type::Callable: return named_callback(context);
    case Type::Any:
      if (random.percent(40)) return odd_value(context);
      return literal(context, context.storable_type(kScalars | kArrays));
  }
  return null();
}

Node odd_value(Context& context) {
  switch (context.random.below(8)) {
    case 0: return null();
    case 1: return literal(context, Type::Bool);
    case 2: return integer(context.random.one_of({-1, 0, 7}));
    case 3: return floating(context.random.one_of({-0.0, 1.0, 1.5}));
    case 4: return array();
    case 5: return array(nodes(context.random.percent(50) ? integer(1) : array(nodes(null()))));
    case 6: return new_object("stdClass");
    default: return string(context.random.one_of({"", "x", "1", "1.5", "2 apples"}));
  }
}

Node awkward_value(Context& context, Type type) {
  support::Random& random = context.random;
  switch (type) {
    case Type::Small: return integer(random.one_of({0, -1, -7, -1000, 65536}));
    case Type::Int:
      return random.percent(70) ? extreme_integer(context) : integer(random.pick(kWide));
    case Type::Float: return floating(random.pick(kExtremeFloats));
    case Type::Number: return awkward_value(context, random.one_of({Type::Int, Type::Float}));
    case Type::Loose:
      if (random.percent(40)) return awkward_value(context, Type::Number);
      return random.percent(40) ? null() : string(random.pick(kNumericStrings));
    case Type::Row: return row_literal(context, context.program.row_element, true);
    case Type::Object: return new_object(context.program.classes.back());
    case Type::Callable:
      if (Node made = closure(context, type); made.present()) return made;
      [[fallthrough]];
    default: return literal(context, type);
  }
}

Node shift_count(Context& context) {
  if (context.scope.at.may_throw && context.random.percent(25)) {
    if (Node count = countdown(context, Type::Tiny); count.present()) return count;
  }
  if (context.random.percent(70)) {
    return integer(context.random.one_of({0, 1, 1, 2, 3, 8, 31, 32, 33, 62, 63, 64}));
  }
  Node count = context.leaf(Type::Tiny);
  return binary(Operator::BitAnd, std::move(count), integer(context.random.one_of({7, 63, 127})));
}

// There are few of these, which keeps a Map small.
Node map_key(Context& context) {
  if (context.random.percent(30)) return literal(context, Type::Word);
  if (context.random.percent(50)) return context.expression(Type::Index);
  if (context.random.percent(70)) {
    return binary(Operator::Modulo, context.leaf(Type::Int), integer(6));
  }
  Node test = context.condition();
  Node word = literal(context, Type::Word);
  return conditional(std::move(test), std::move(word), literal(context, Type::Index));
}

}  // namespace offtrace::fuzz
