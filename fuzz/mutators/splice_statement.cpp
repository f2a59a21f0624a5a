// Copies a statement from another program, and has it use this program's variables.
#include <algorithm>
#include <map>

#include "engine/syntax/printer.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {
namespace {

bool declares(const Node& program, const std::string& symbol) {
  return any_node(program, [&](const Node& node) {
    return (node.is(Kind::Function) && node.text == symbol) ||
           (node.is(Kind::Const) && node[0].text == symbol);
  });
}

// Whether it means the same away from its own loops and result type.
bool is_portable(const Node& candidate) {
  return !any_node(candidate, [](const Node& node) {
    return node.is(Kind::Break) || node.is(Kind::Continue) || node.is(Kind::Return) ||
           node.is(Kind::Yield) || node.is(Kind::Closure) || node.is(Kind::ArrowFunction) ||
           node.op == Operator::YieldFrom || node.op == Operator::Throw;
  });
}

// A variable stands in for whatever needs the donor's own classes, functions or constants.
class Graft {
 public:
  Graft(const Mutation& mutation, const Visible& there, const Visible& here)
      : mutation_(mutation), there_(there), here_(here) {}

  bool adapt(Node& code) {
    if (code.is(Kind::Variable) && !needs_donor(code) && !has(there_.readable, code.text)) {
      // The statement's own variables, such as the counter of a loop in it, must not be ours too.
      while (has(here_.readable, code.text)) code.text += "_";
      return true;
    }
    if (!code.is(Kind::Variable) && !needs_donor(code))
      return std::ranges::all_of(code.children, [this](Node& child) { return adapt(child); });
    std::string& own = names_[syntax::print(code)];
    if (own.empty()) own = choose(code);
    code = variable(own);
    return !own.empty();
  }

 private:
  static bool has(const std::vector<std::string>& names, const std::string& wanted) {
    return std::ranges::find(names, wanted) != names.end();
  }

  bool needs_donor(const Node& node) const {
    switch (node.kind) {
      case Kind::Property:
      case Kind::StaticProperty:
      case Kind::ClassConstant:
      case Kind::MethodCall:
      case Kind::StaticCall:
      case Kind::InstanceOf:
      case Kind::New: return true;
      case Kind::Call: return !node[0].is(Kind::Name) || declares(mutation_.donor, node[0].text);
      case Kind::Constant: return declares(mutation_.donor, node.text);
      case Kind::Variable: return node.text == "this";
      default: return false;
    }
  }

  // One of the same type, where the names tell. Only a counter of theirs gets a counter of ours.
  std::string choose(const Node& theirs) const {
    const bool is_counter = theirs.is(Kind::Variable) && has(there_.readable, theirs.text) &&
                            !has(there_.writable, theirs.text);
    const std::vector<std::string>& ours = is_counter ? here_.readable : here_.writable;
    const std::string namesake = pick_namesake(ours, theirs.text, mutation_.random);
    return !namesake.empty() || here_.writable.empty() ? namesake
                                                       : mutation_.random.pick(here_.writable);
  }

  const Mutation& mutation_;
  const Visible& there_;
  const Visible& here_;
  std::map<std::string, std::string> names_;
};

}  // namespace

bool splice_statement(const Mutation& mutation) {
  Node donor = mutation.donor;
  const auto source = pick_statement(donor, mutation.random, is_portable);
  const auto gap = pick_gap(mutation.program, mutation.random);
  if (!source || !gap) return false;
  Node code = *source->position();
  if (!Graft(mutation, source->visible, gap->visible).adapt(code)) return false;
  if (code.is(Kind::ExpressionStatement) && code[0].is(Kind::Variable)) return false;
  gap->block->children.insert(gap->position(), std::move(code));
  return true;
}

}  // namespace offtrace::fuzz
