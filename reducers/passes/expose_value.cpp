// Makes the program print the one value that differs: once, on a line of its own, with its type.
#include <algorithm>

#include "engine/syntax/literals.h"
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"
#include "reducers/passes/probe.h"

namespace offtrace::reducers {
namespace {

// The wrong value may come only every few iterations, and the last one has to be among them.
constexpr std::int64_t kMostExtraTrips = 7;

// What a statement prints, if it prints one thing.
const Site* printed_by(const Site& statement) {
  if (statement.is(Kind::Echo) && statement.node.children.size() == 1) return &statement.child(0);
  if (!statement.is(Kind::ExpressionStatement)) return nullptr;
  const Site& expression = statement.child(0);
  if (expression.node.op == Operator::Print) return &expression.child(0);
  if (!expression.is(Kind::Call) || expression.node[1].children.size() != 1) return nullptr;
  const std::string callee = callee_of(expression.node);
  const bool prints = callee == "var_dump" || callee == "print_r" || callee == "var_export";
  return prints && is_expression(expression.node[1][0]) ? &expression.child(1).child(0) : nullptr;
}

bool is_digest(const Node& node) {
  if (!node.is(Kind::Call) || node[1].children.empty()) return false;
  const std::string callee = callee_of(node);
  return callee == "md5" || callee == "sha1" || callee == "crc32" || callee == "serialize" ||
         callee == "json_encode" || callee == "var_export" || callee == "print_r";
}

Node dump(Node value) {
  return build::statement(build::call("var_dump", build::nodes(std::move(value))));
}

// Calls `propose` for each statement that prints a computed value, and keeps what it can.
bool improve_each(Search& search, const std::function<Edits(const Site&, const Site&)>& propose) {
  bool improved = false;
  for (std::size_t done = 0;; ++done) {
    std::vector<const Site*> prints;
    for (const Site& site : search.outline()) {
      const Site* value = printed_by(site);
      if (value != nullptr && !is_literal(value->node)) prints.push_back(&site);
    }
    if (done >= prints.size()) return improved;
    improved |= search.choose(propose(*prints[done], *printed_by(*prints[done])));
  }
}

// `echo md5(serialize($a))` becomes `var_dump($a)`.
Edits as_dump(const Site& statement, const Site& value) {
  const Node* plain = &value.node;
  while (is_digest(*plain)) plain = &(*plain)[1][0];
  return {replacing(statement.node, dump(*plain))};
}

// A print in a loop becomes an assignment, and a print after the loop.
Edits after_loop(const Outline& outline, const Site& statement, const Site& value) {
  const Site* loop = outermost_loop(statement);
  if (loop == nullptr) return {};
  const Node* bound = bound_of(loop->node);
  const std::string name = unused_variable_name(outline, "result");
  Edits edits;
  for (std::int64_t extra = 0; extra <= (bound != nullptr ? kMostExtraTrips : 0); ++extra) {
    edits.emplace_back([&, loop, bound, name, extra](Rewrite& rewrite) {
      if (extra > 0) {
        const std::int64_t trips = std::min(syntax::integer_value(*bound), INT64_MAX - extra);
        rewrite.replace(*bound, build::integer(trips + extra));
      }
      rewrite.replace(statement.node,
                      build::statement(build::assign(build::variable(name), value.node)));
      rewrite.splice(loop->node,
                     build::nodes(rewrite.apply(loop->node), dump(build::variable(name))));
    });
  }
  return edits;
}

// `var_dump($array)` becomes `var_dump($array[2])`.
Edits one_element(Search& search, const Site& value) {
  const Nodes seen = std::move(probe_values(search, {&value})[0]);
  Edits edits;
  if (seen.empty() || !seen[0].is(Kind::Array) || seen[0].children.size() < 2) return edits;
  for (const Node& element : seen[0].children) {
    Node key =
        element.is(Kind::Pair) ? element[0] : build::integer(&element - seen[0].children.data());
    edits.push_back(replacing(value.node, build::index(value.node, std::move(key))));
  }
  return edits;
}

}  // namespace

bool expose_value(Search& search) {
  bool improved = improve_each(search, as_dump);
  improved |= improve_each(search, [&](const Site& statement, const Site& value) {
    return after_loop(search.outline(), statement, value);
  });
  const auto narrow = [&](const Site&, const Site& value) { return one_element(search, value); };
  while (improve_each(search, narrow)) improved = true;
  return improved;
}

}  // namespace offtrace::reducers
