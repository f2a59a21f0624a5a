// Turns any program into a JIT test: warm it up, then change its inputs.
#include <algorithm>

#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"
#include "fuzz/mutators/values.h"

namespace offtrace::fuzz {
namespace {

constexpr const char* kRound = "offtrace_round";

bool is_declaration(const Node& node) {
  switch (node.kind) {
    case Kind::Attributed:
    case Kind::Function:
    case Kind::ClassLike:
    case Kind::Const:
    case Kind::Declare:
    case Kind::Namespace:
    case Kind::Use: return true;
    default: return false;
  }
}

// The statements of the file, or of its one namespace with braces.
Nodes* top_level(Node& program) {
  const auto is_namespace = [](const Node& node) { return node.is(Kind::Namespace); };
  if (std::ranges::count_if(program.children, is_namespace) > 1) return nullptr;
  const auto found = std::ranges::find_if(program.children, is_namespace);
  return found != program.children.end() && (*found)[0].present() ? &(*found)[0].children
                                                                  : &program.children;
}

void change_inputs(Nodes& code, int rounds, support::Random& random) {
  Node scope = function("", nodes(parameter(kRound)), none(), std::move(code));
  std::vector<Node*> inputs;
  for (int count = random.between(1, 4); count > 0; --count) {
    const auto site = pick_value(scope, random, is_literal);
    if (!site || std::ranges::count(inputs, site->node) > 0) continue;
    // A closure does not see the round.
    if (std::ranges::count(site->visible.readable, kRound) > 0) inputs.push_back(site->node);
  }
  for (Node* usual : inputs) {
    Node changed =
        random.percent(50) ? nearby_literal(*usual, random) : retyped_literal(*usual, random);
    Node late = random.percent(70)
                    ? binary(Operator::GreaterOrEqual, variable(kRound),
                             integer(random.between(rounds * 3 / 4, rounds - 1)))
                    : binary(Operator::Identical,
                             binary(Operator::Modulo, variable(kRound), integer(5)), integer(4));
    *usual = conditional(std::move(late), std::move(changed), *usual);
  }
  code = std::move(scope[2].children);
}

}  // namespace

bool make_hot(Node& program, std::uint64_t seed, bool is_brief) {
  support::Random random(support::scramble(seed));
  Nodes* statements = top_level(program);
  if (statements == nullptr || std::ranges::all_of(*statements, is_declaration)) return false;
  if (statements->back().is(Kind::HaltCompiler)) return false;

  const bool needs_globals = any_node(program, [](const Node& node) {
    return node.is(Kind::Global) || (node.is(Kind::Variable) && node.text == "GLOBALS");
  });
  Nodes declarations;
  Nodes code;
  for (Node& each : *statements)
    (is_declaration(each) ? declarations : code).push_back(std::move(each));

  const int rounds = is_brief ? 5 : random.one_of({8, 20, 20, 80, 160});
  change_inputs(code, rounds, random);
  // A changed input may throw, and the rounds after it are still worth running.
  Node report = echo(nodes(call("get_class", nodes(variable("offtrace_error"))), string("\n")));
  Node guarded =
      try_block(std::move(code),
                nodes(catch_clause("\\Throwable", "offtrace_error", nodes(std::move(report)))));
  // In a function the variables can live in registers, but are no longer global.
  if (!needs_globals && random.percent(60)) {
    Node driver =
        function("offtrace_main", nodes(parameter(kRound)), none(), nodes(std::move(guarded)));
    declarations.push_back(std::move(driver));
    declarations.push_back(counted_for(
        kRound, integer(rounds), nodes(statement(call("offtrace_main", nodes(variable(kRound)))))));
  } else {
    declarations.push_back(counted_for(kRound, integer(rounds), nodes(std::move(guarded))));
  }
  *statements = std::move(declarations);
  return true;
}

}  // namespace offtrace::fuzz
