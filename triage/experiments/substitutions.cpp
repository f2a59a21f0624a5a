// Puts other operators and constants in the place of a program's own, to see which ones matter.
#include <fmt/core.h>

#include <array>
#include <span>

#include "triage/experiments/constructs.h"
#include "triage/experiments/variations.h"

namespace offtrace::triage {
namespace {

using enum Operator;

constexpr std::array kArithmetic = {Add, Subtract, Multiply, BitAnd, BitOr, BitXor, ShiftRight};
constexpr std::array kComparisons = {Identical, NotIdentical, Less, Greater};

std::span<const Operator> alternatives_to(const Node& node) {
  if (!node.is(Kind::Binary) && !node.is(Kind::CompoundAssign)) return {};
  if (node.op <= BitXor) return kArithmetic;
  return node.op <= Spaceship ? kComparisons : std::span<const Operator>();
}

void substitute_operator(const Site& site, std::vector<Variation>& variations) {
  for (const Operator op : alternatives_to(site.node)) {
    if (op == site.node.op) continue;
    Node other = site.node;
    other.op = op;
    variations.push_back({.topic = describe(site),
                          .change = fmt::format("with `{}{}`", spelling_of(op),
                                                site.is(Kind::CompoundAssign) ? "=" : ""),
                          .edit = replacing(site.node, std::move(other))});
  }
}

void substitute_constant(const Site& site, std::vector<Variation>& variations) {
  if (!is_literal(site.node) || site.is(Kind::Array) || site.is_in(Kind::Echo)) return;
  if (site.is_in(Kind::Unary) && is_literal(site.parent->node)) return;
  for (const std::int64_t value : {0, 1, 3, -2}) {
    Node other = build::integer(value);
    if (other == site.node) continue;
    variations.push_back({.topic = describe(site),
                          .change = fmt::format("as `{}`", value),
                          .edit = replacing(site.node, std::move(other))});
  }
}

// These are seldom still wrong, but show which of the JIT's work belongs to the operation.
void substitute_value(const Site& site, std::vector<Variation>& variations) {
  if (site.size < 2 || is_literal(site.node) || site.is_changed()) return;
  variations.push_back({.topic = describe(site),
                        .change = "as `1`",
                        .edit = replacing(site.node, build::integer(1))});
}

}  // namespace

std::vector<Variation> substitutions_of(const Outline& outline) {
  std::vector<Variation> variations;
  for (const Site& site : outline) {
    if (site.parent == nullptr || !site.is_value() || is_scaffolding(site)) continue;
    substitute_value(site, variations);
    substitute_operator(site, variations);
    substitute_constant(site, variations);
  }
  return variations;
}

}  // namespace offtrace::triage
