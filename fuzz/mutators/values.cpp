#include "fuzz/mutators/values.h"

#include <limits>

#include "engine/syntax/literals.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {

bool is_literal(const Node& node) {
  if (node.is(Kind::Constant))
    return node.text == "true" || node.text == "false" || node.text == "null";
  return node.is(Kind::Integer) || node.is(Kind::Float) || node.is(Kind::String);
}

Node nearby_literal(const Node& literal, support::Random& random) {
  using Ints = std::numeric_limits<std::int64_t>;
  using Floats = std::numeric_limits<double>;
  switch (literal.kind) {
    case Kind::Integer: {
      if (random.percent(15)) {
        return integer(random.one_of<std::int64_t>(
            {0x7FFFFFFF, 0x80000000, 0x100000000, Ints::max(), Ints::min()}));
      }
      if (random.percent(35)) return integer(random.one_of({0, 1, 2, -1}));
      const std::int64_t value = syntax::integer_value(literal);
      return integer(value == Ints::max() || random.percent(60) ? value - 1 : value + 1);
    }
    case Kind::Float:
      return floating(random.one_of(
          {0.0, -0.0, 1.0, -1.0, 0.5, 0x1p63, 1e308, Floats::infinity(), Floats::quiet_NaN()}));
    case Kind::String: return string(random.one_of({"0", "1", "1.5", "a", "ab"}));
    default: return boolean(literal.text != "true");
  }
}

Node retyped_literal(const Node& literal, support::Random& random) {
  if (literal.is(Kind::Integer) && random.percent(70)) {
    const std::int64_t value = syntax::integer_value(literal);
    return random.percent(65) ? floating(static_cast<double>(value))
                              : string(std::to_string(value));
  }
  if (!literal.is(Kind::Integer) && random.percent(60)) return integer(random.between(0, 3));
  if (literal.is(Kind::Constant)) return floating(1.5);
  return random.percent(50) ? null() : boolean(random.percent(50));
}

}  // namespace offtrace::fuzz
