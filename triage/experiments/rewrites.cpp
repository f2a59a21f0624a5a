// Rewrites that keep a program's meaning, but take away something that a compiler might use.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/syntax/printer.h"
#include "reducers/names.h"
#include "reducers/passes/loops.h"
#include "support/text.h"
#include "triage/experiments/constructs.h"
#include "triage/experiments/variations.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Variations = std::vector<Variation>;

bool is_zero(const Node& node) {
  return node.is(Kind::Integer) && node.text == "0";
}

bool is_arithmetic(const Node& node) {
  return node.is(Kind::Binary) && node.op <= Operator::BitXor && node.op != Operator::Concat;
}

bool is_comparison(const Node& node) {
  return node.is(Kind::Binary) && node.op >= Operator::Equal && node.op < Operator::Spaceship;
}

bool is_pure(const Site& site) {
  return std::ranges::none_of(site.subtree(), [](const Site& part) {
    return part.is_changed() || is_call(part.node) || is_function(part.node);
  });
}

// The statement around the site that stands directly in its function's body, or in the file.
const Site* outermost_statement(const Site& site) {
  const Site* outer = nullptr;
  for (const Site* above = &site; above != site.scope; above = above->parent) {
    if (is_statement(above->node) && !above->is(Kind::Block)) outer = above;
  }
  return outer;
}

// The same value and type, from a call that no optimizer evaluates.
Node opaque(const Node& literal) {
  const Node& magnitude = literal.is(Kind::Unary) ? literal[0] : literal;
  Node value = build::call("current", build::nodes(build::array(build::nodes(literal))));
  if (magnitude.is(Kind::Integer)) return build::unary(Operator::CastInt, std::move(value));
  if (magnitude.is(Kind::Float)) return build::unary(Operator::CastFloat, std::move(value));
  return value;
}

void hide_constant(const Site& site, const std::string& spare, Variations& variations) {
  if (!is_literal(site.node) || is_literal(site.parent->node) || use_of(site).empty()) return;
  const Site* outer = outermost_statement(site);
  if (outer == nullptr) return;
  variations.push_back(
      {describe(site), "when the compiler cannot see its value", "a constant in " + use_of(site),
       tuning::kBroad, [&site, outer, spare](Rewrite& rewrite) {
         rewrite.replace(site.node, build::variable(spare));
         Node definition =
             build::statement(build::assign(build::variable(spare), opaque(site.node)));
         rewrite.splice(outer->node,
                        build::nodes(std::move(definition), rewrite.apply(outer->node)));
       }});
}

// `$a & 1` tested against 0, in so many words or as a condition, becomes `($a & 1) + 1` against 1.
void compare_with_one(const Site& site, Variations& variations) {
  if (!is_arithmetic(site.node)) return;
  const Node& user = site.parent->node;
  const Node* zero = is_comparison(user) && site.index < 2 ? &user[1 - site.index] : nullptr;
  if (zero != nullptr ? !is_zero(*zero) : use_of(site) != "branch") return;
  variations.push_back({describe(site), "when one more than it is compared with 1, not it with 0",
                        "a test against zero", tuning::kDecisive, [&site, zero](Rewrite& rewrite) {
                          Node more = build::binary(Operator::Add, site.node, build::integer(1));
                          if (zero != nullptr) {
                            rewrite.replace(*zero, build::integer(1));
                          } else {
                            more = build::binary(Operator::NotEqual, std::move(more),
                                                 build::integer(1));
                          }
                          rewrite.replace(site.node, std::move(more));
                        }});
}

// An expression that is computed twice is computed once, and kept in a variable.
void keep_in_variable(const Site& site, const std::string& spare, Variations& variations) {
  if (site.size < 3 || is_literal(site.node) || !is_pure(site)) return;
  std::vector<const Node*> repeats;
  for (const Site& other : site.scope->subtree()) {
    if (&other == &site || other.scope != site.scope || !other.is_value()) continue;
    if (other.node != site.node) continue;
    if (&other < &site) return;
    repeats.push_back(&other.node);
  }
  if (repeats.empty()) return;
  variations.push_back(
      {describe(site), "when it is computed once and kept in a variable", "a repeated expression",
       tuning::kMiddling, [&site, repeats, spare](Rewrite& rewrite) {
         rewrite.replace(site.node, build::assign(build::variable(spare), site.node));
         for (const Node* repeat : repeats) rewrite.replace(*repeat, build::variable(spare));
       }});
}

void swap_operands(const Site& site, Variations& variations) {
  using enum Operator;
  if (!site.is(Kind::Binary) || site.node[0] == site.node[1]) return;
  constexpr std::array<std::pair<Operator, Operator>, 13> kMirrors = {{
      {Add, Add},
      {Multiply, Multiply},
      {BitAnd, BitAnd},
      {BitOr, BitOr},
      {BitXor, BitXor},
      {Equal, Equal},
      {NotEqual, NotEqual},
      {Identical, Identical},
      {NotIdentical, NotIdentical},
      {Less, Greater},
      {Greater, Less},
      {LessOrEqual, GreaterOrEqual},
      {GreaterOrEqual, LessOrEqual},
  }};
  for (const auto& [op, mirror] : kMirrors) {
    if (op != site.node.op) continue;
    variations.push_back({describe(site), "with its operands swapped",
                          fmt::format("the order of operands in {}", family_of(op)),
                          tuning::kMiddling,
                          replacing(site.node, build::binary(mirror, site.node[1], site.node[0]))});
  }
}

// `$a += $b` and `$a++` become `$a = $a + ...`.
void spell_out(const Site& site, Variations& variations) {
  using enum Operator;
  const Node& node = site.node;
  const bool steps = node.is(Kind::Unary) && node.op >= PreIncrement && node.op <= PostDecrement;
  if (!steps && !node.is(Kind::CompoundAssign)) return;
  const Operator step = node.op == PreIncrement || node.op == PostIncrement ? Add : Subtract;
  Node value = steps ? build::binary(step, node[0], build::integer(1))
                     : build::binary(node.op, node[0], node[1]);
  variations.push_back({describe(site), "as a plain assignment",
                        steps ? "an increment" : "a compound assignment", tuning::kBroad,
                        replacing(node, build::assign(node[0], std::move(value)))});
}

// Whether the site stores to a variable that its loop stores to in another place as well.
bool is_overwritten(const Site& store) {
  const Site* loop = outermost_loop(store);
  return loop != nullptr && store.is(Kind::Variable) &&
         std::ranges::any_of(loop->subtree(), [&](const Site& other) {
           return &other != &store && other.is_changed() && other.node == store.node;
         });
}

// A reduced program has no statement that the bug can do without, so one that the output can do
// without is there for its effect on the compiler.
void drop_statement(const Site& site, Variations& variations) {
  if (!site.is(Kind::If) && !site.is(Kind::ExpressionStatement)) return;
  if (!site.is_in(Kind::Block) && !site.is_in(Kind::File)) return;
  Variation dropping = {describe(site), "when it is dropped, which changes no output",
                        "a needless computation", tuning::kBroad, removing(site.node)};
  const Site& expression = site.child(0);
  if (site.is(Kind::If)) {
    dropping.removes = "a needless branch";
  } else if (expression.size > 1 && is_overwritten(expression.child(0))) {
    dropping.removes = "an overwritten store";
    dropping.weight = tuning::kTelling;
  }
  variations.push_back(std::move(dropping));
}

// In `$a | ($a | 8)`, the inner `$a` becomes a value that the compiler cannot relate to the outer.
void hide_repeated_operand(const Site& site, Variations& variations) {
  if (!site.is(Kind::Variable) || site.parent->node.op == Operator::None) return;
  const Site* top = site.parent;
  while (is_arithmetic(top->parent->node) || top->is_in(Kind::CompoundAssign)) top = top->parent;
  const auto before = std::span(top, &site);
  if (std::ranges::none_of(before, [&](const Site& other) { return other.node == site.node; }))
    return;
  variations.push_back(
      {describe(*top),
       fmt::format("when its second `${}` is a copy that the compiler cannot see through",
                   site.node.text),
       "a repeated operand", tuning::kDecisive, replacing(site.node, opaque(site.node))});
}

}  // namespace

std::string quoted(const Site& site) {
  constexpr std::size_t kLongest = 48;
  std::string text = syntax::print(site.node);
  text = std::string(support::trim(text.substr(0, text.find('\n'))));
  if (text.ends_with(" {")) text.resize(text.size() - 2);
  if (text.size() > kLongest) text = text.substr(0, kLongest) + "...";
  // The report shows it as code, which a backtick would end.
  return fmt::format("`{}`", support::replace_all(support::printable(text), "`", "\\x60"));
}

std::string describe(const Site& site) {
  return fmt::format("{} on line {}", quoted(site), site.node.line);
}

std::vector<Variation> rewrites_of(const Outline& outline) {
  const std::string spare = unused_variable_name(outline, "kept");
  Variations variations;
  for (const Site& site : outline) {
    if (site.parent == nullptr || site.is_constant || is_scaffolding(site)) continue;
    drop_statement(site, variations);
    if (!site.is_value()) continue;
    hide_constant(site, spare, variations);
    compare_with_one(site, variations);
    keep_in_variable(site, spare, variations);
    swap_operands(site, variations);
    spell_out(site, variations);
    hide_repeated_operand(site, variations);
  }
  return variations;
}

}  // namespace offtrace::triage
