// Joins two programs into one, so that the values of the first meet the code of the second.
#include <algorithm>
#include <set>

#include "engine/syntax/top_level.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

bool can_be_joined(const Node& program) {
  return std::ranges::none_of(program.children, [](const Node& each) {
    return syntax::is_heading(each) || each.is(Kind::Namespace) || each.is(Kind::HaltCompiler);
  });
}

bool declares_symbol(const Node& node) {
  return (node.is(Kind::Function) || node.is(Kind::ClassLike)) && !node.text.empty();
}

// Tests call nearly everything `test` and `Foo`.
void rename_symbols(Node& code, const std::set<std::string>& taken) {
  if ((declares_symbol(code) || code.is(Kind::Name)) &&
      taken.contains(support::to_lower(code.text)))
    code.text += "_fused";
  for (Node& child : code.children) rename_symbols(child, taken);
}

std::vector<std::string> globals_set_by(const Node& program) {
  std::vector<std::string> names;
  for (const Node& each : program.children) {
    if (each.is(Kind::ExpressionStatement) && each[0].is(Kind::Assign) &&
        each[0][0].is(Kind::Variable))
      names.push_back(each[0][0].text);
  }
  return names;
}

}  // namespace

bool fuse(Node& program, Node donor, std::uint64_t seed) {
  if (!can_be_joined(program) || !can_be_joined(donor)) return false;
  support::Random random(support::scramble(seed));
  std::set<std::string> taken;
  any_node(program, [&](const Node& node) {
    if (declares_symbol(node)) taken.insert(support::to_lower(node.text));
    return false;
  });
  rename_symbols(donor, taken);

  const std::vector<std::string> ours = globals_set_by(program);
  Nodes code;
  for (Node& each : donor.children)
    (syntax::runs_code(each) ? code : program.children).push_back(std::move(each));
  Node theirs = block(std::move(code));
  for (int bridges = ours.empty() ? 0 : random.between(1, 3); bridges > 0; --bridges) {
    if (const auto site = pick_value(theirs, random, [](const Node&) { return true; }))
      *site->node = variable(random.pick(ours));
  }
  std::ranges::move(theirs.children, std::back_inserter(program.children));
  return true;
}

}  // namespace offtrace::fuzz
