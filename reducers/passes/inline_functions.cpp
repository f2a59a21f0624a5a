// Replaces calls with the body of the function, method or closure that they call.
#include <algorithm>
#include <map>
#include <set>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// The expression that is all a function does, or null.
const Node* sole_expression(const Node& function) {
  const Node& body = function[2];
  if (!body.is(Kind::Block)) return &body;
  const bool is_one = body.children.size() == 1 &&
                      (body[0].is(Kind::Return) || body[0].is(Kind::ExpressionStatement));
  return is_one && body[0][0].present() ? &body[0][0] : nullptr;
}

// What the call gives each parameter, and `this`.
std::vector<std::pair<std::string, Node>> bindings(const Node& function, const Node& call) {
  std::vector<std::pair<std::string, Node>> bound;
  if (call.is(Kind::MethodCall)) bound.emplace_back("this", call[0]);
  const std::vector<Node>& arguments = call.children.back().children;
  for (std::size_t position = 0; position < function[0].children.size(); ++position) {
    const Node& parameter = function[0][position];
    if (!parameter.is(Kind::Parameter)) continue;
    const Node& value = position < arguments.size() ? arguments[position] : parameter[1];
    bound.emplace_back(parameter.text, is_expression(value) ? value : build::null());
  }
  return bound;
}

Node substituted(const Site& function, const Node& expression, const Node& call) {
  Rewrite rewrite;
  for (const auto& [name, value] : bindings(function.node, call)) {
    for (const Site& site : function.child(2).subtree()) {
      if (site.is(Kind::Variable) && site.node.text == name) rewrite.replace(site.node, value);
    }
  }
  return rewrite.result_of(expression);
}

// The function's variables that would clash with the caller's get new names.
class Renaming {
 public:
  Renaming(const Outline& outline, const Site& function, const Site& call) {
    std::set<std::string> taken = {"this"};
    for (const Site& site : call.scope->subtree()) {
      if (site.scope == call.scope && !function.contains(site) && mentions_variable(site)) {
        taken.insert(site.node.text);
      }
    }
    // What a closure captures is the caller's own.
    if (function.is(Kind::Closure)) {
      taken.erase("this");
      for (const Site& site : function.child(3).subtree()) taken.erase(site.node.text);
    }
    for (const std::string& name : taken) names_[name] = unused_variable_name(outline, name + "_");
  }

  const std::string& operator()(const std::string& name) const {
    const auto entry = names_.find(name);
    return entry == names_.end() ? name : entry->second;
  }

 private:
  std::map<std::string, std::string> names_;
};

// The body goes before the statement that holds the call, and its last `return` gives the value.
// Any earlier `return` is dropped.
void inline_statements(const Outline& outline, const Site& function, const Site& call,
                       Rewrite& rewrite) {
  const Renaming renamed(outline, function, call);
  Nodes statements;
  for (auto& [name, value] : bindings(function.node, call.node)) {
    statements.push_back(
        build::statement(build::assign(build::variable(renamed(name)), std::move(value))));
  }
  const Node& body = function.node[2];
  const Node* last = body.children.empty() ? nullptr : &body.children.back();
  Rewrite inside;
  for (const Site& site : function.child(2).subtree()) {
    if (site.is(Kind::Variable)) inside.rename(site.node, renamed(site.node.text));
    if (site.is(Kind::Return) && site.scope == &function) inside.remove(site.node);
  }
  for (Node& statement : inside.apply(body).children) statements.push_back(std::move(statement));

  if (!call.is_in(Kind::ExpressionStatement)) {
    const bool returns = last != nullptr && last->is(Kind::Return) && (*last)[0].present();
    rewrite.replace(call.node, returns ? inside.apply((*last)[0]) : build::null());
    statements.push_back(rewrite.apply(call.statement->node));
  } else if (last != nullptr && last->is(Kind::Return) && is_call((*last)[0])) {
    statements.push_back(build::statement(inside.apply((*last)[0])));
  }
  rewrite.splice(call.statement->node, std::move(statements));
}

void inline_calls(const Outline& outline, const Site& function,
                  const std::vector<const Site*>& calls, Rewrite& rewrite) {
  const auto is_unfit = [&](const Site* call) {
    return function.contains(*call) || call->is(Kind::New) || !is_statement(call->statement->node);
  };
  if (calls.empty() || std::any_of(calls.begin(), calls.end(), is_unfit)) return;
  if (const Node* expression = sole_expression(function.node)) {
    // From the last, so that a call among another's arguments is done first.
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      rewrite.replace((*call)->node,
                      substituted(function, *expression, rewrite.apply((*call)->node)));
    }
  } else if (calls.size() == 1) {
    inline_statements(outline, function, *calls[0], rewrite);
  } else {
    return;
  }
  if (!function.node.text.empty()) rewrite.remove(function.node);
}

}  // namespace

bool inline_functions(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) {
      if (!is_function(site.node) || site.is(Kind::Hook) || !site.node[2].present()) continue;
      if (!site.node.text.empty()) {
        edits.emplace_back([&](Rewrite& rewrite) {
          inline_calls(outline, site, calls_of(outline, site), rewrite);
        });
      } else if (site.is_in(Kind::Call)) {
        edits.emplace_back(
            [&](Rewrite& rewrite) { inline_calls(outline, site, {site.parent}, rewrite); });
      }
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
