#include "fuzz/campaign/inference.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "engine/syntax/top_level.h"
#include "fuzz/mutators/sites.h"
#include "fuzz/mutators/values.h"

namespace offtrace::fuzz {
namespace {

constexpr std::string_view kMark = "belied at ";

// At the first value that belies a belief, it writes the place and a test of `$value` that is true,
// and that the compiler takes for false.
constexpr std::string_view kChecker = R"php(<?php
function believed($value, $place, $types, $elements, $least, $most) {
    if (\is_int($value) && isset($types['int']) && $value >= $least && $value <= $most) {
        return $value;
    }
    $test = belying('$value', $value, $types);
    if (\is_int($value)) {
        $test ??= $value < $least ? "\$value < $least" : "\$value > $most";
    }
    foreach (\is_array($value) && $elements !== null ? $value : [] as $key => $element) {
        $test ??= belying('($value[' . \var_export($key, true) . '] ?? null)', $element, $elements);
    }
    if ($test === null) {
        return $value;
    }
    \fwrite(\STDERR, "belied at $place $test;\0");
    exit;
}
function belying($code, $value, $types) {
    $type = match (true) {
        \is_bool($value) => $value ? 'true' : 'false',
        \is_object($value) => 'object',
        default => \strtok(\get_debug_type($value), ' '),
    };
    return isset($types[$type]) ? null : (\is_bool($value) ? "$code === $type" : "\\is_$type($code)");
}
)php";

bool is_test(const Node& node) {
  return (node.is(Kind::Binary) && node.op >= Operator::Equal && node.op <= Operator::LogicalXor) ||
         (node.is(Kind::Call) && node[0].text.starts_with("is_")) || node.op == Operator::Not;
}

bool is_place(const Node& node) {
  return node.is(Kind::Variable) || node.is(Kind::Index) || node.is(Kind::Property) ||
         node.is(Kind::StaticProperty) || node.is(Kind::VariableVariable);
}

// A test narrows only what it has as a plain operand, and an argument may be passed by reference.
void add_untouchable(const Node& node, std::set<const Node*>& nodes) {
  for (const Node& child : node.children) {
    const bool is_argument = node.is(Kind::List) || node.is(Kind::NamedArgument);
    if (is_test(child) || is_literal(child) || (is_place(child) && (is_test(node) || is_argument)))
      nodes.insert(&child);
    add_untouchable(child, nodes);
  }
}

// Calls `change` with the expression at each place and its number, the inner ones first.
Node with_places_changed(Node program, std::uint64_t seed,
                         const std::function<void(Node&, std::size_t)>& change) {
  std::set<const Node*> untouchable;
  add_untouchable(program, untouchable);
  const std::vector<Node*> values = all_values(program);
  for (std::size_t place = values.size(); place-- > 0;) {
    // Each probe takes its expression away from the compiler's patterns, so some are spared.
    if (!untouchable.contains(values[place]) && support::derive_seed(seed, place) % 4 != 0)
      change(*values[place], place);
  }
  return program;
}

std::string probe_at(std::size_t place) {
  return fmt::format("probe{}", place);
}

void put_first(Node& program, const Nodes& code) {
  program.children.insert(std::ranges::find_if_not(program.children, syntax::is_heading),
                          code.begin(), code.end());
}

Node as_keys(const harness::Belief::Types& types) {
  Nodes pairs;
  for (const std::string& type : types) pairs.push_back(pair(string(type), integer(1)));
  return array(std::move(pairs));
}

bool allows_all(const harness::Belief::Types& types) {
  constexpr std::size_t kTypes = 9;
  return types.size() == kTypes;
}

// It only has to be compiled.
Node named_version(const Node& program, std::uint64_t seed) {
  Node named = with_places_changed(program, seed, [](Node& value, std::size_t place) {
    value = assign(variable(probe_at(place)), std::move(value));
  });
  put_first(named, nodes(statement(node(Kind::Exit))));
  return named;
}

Node checked_version(const Node& program, std::uint64_t seed, const harness::Beliefs& beliefs) {
  static const Node kFunctions = syntax::parse(kChecker);
  Node checked = with_places_changed(program, seed, [&](Node& value, std::size_t place) {
    const auto found = beliefs.find(probe_at(place));
    if (found == beliefs.end()) return;
    const auto& [types, of_elements, least, most] = found->second;
    if (allows_all(types) && allows_all(of_elements) && least == INT64_MIN && most == INT64_MAX)
      return;
    value = call("believed",
                 nodes(std::move(value), integer(static_cast<std::int64_t>(place)), as_keys(types),
                       allows_all(of_elements) ? null() : as_keys(of_elements), integer(least),
                       integer(most)));
  });
  put_first(checked, kFunctions.children);
  return checked;
}

void substitute(Node& code, const Node& value) {
  if (code.is(Kind::Variable)) {
    code = value;
  } else {
    for (Node& child : code.children) substitute(child, value);
  }
}

// The expression keeps its value, and all that is inferred of it.
Node exposed_version(const Node& program, std::uint64_t seed, std::size_t belied, Node test) {
  return with_places_changed(program, seed, [&](Node& value, std::size_t place) {
    if (place != belied) return;
    const Node probe = variable("probe");
    substitute(test, assign(probe, std::move(value)));
    value = conditional(unary(Operator::Print, unary(Operator::CastInt, test)), probe, probe);
  });
}

}  // namespace

Probing probe_inferences(harness::Target& target, const Node& program, std::uint64_t seed,
                         const harness::Limits& limits) {
  const harness::Subject named = {syntax::print(named_version(program, seed))};
  const std::optional<harness::Beliefs> beliefs = target.beliefs_about(named, limits);
  if (!beliefs) return {.exposed = named};
  const harness::Outcome checked =
      target.run({syntax::print(checked_version(program, seed, *beliefs))}, {}, {.limits = limits});
  const std::string& errors = checked.errors;
  const std::size_t end = errors.find('\0');
  if (!errors.starts_with(kMark) || end == std::string::npos) return {checked};
  std::size_t digits = 0;
  const std::string report = errors.substr(kMark.size(), end - kMark.size());
  const std::size_t place = std::stoul(report, &digits);
  Node test = std::move(syntax::parse("<?php" + report.substr(digits))[0][0]);
  return {checked,
          harness::Subject{syntax::print(exposed_version(program, seed, place, std::move(test)))}};
}

}  // namespace offtrace::fuzz
