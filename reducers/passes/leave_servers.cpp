// Frees a program from its servers, where the wrong value goes only to one of them.
//
// The program is made to print what it passes to its calls, and what it sends stops being compared.
// The calls that reach a server are then of no more use, and the other passes delete them.
#include <algorithm>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

enum class Manner : std::uint8_t {
  AsItIs,
  Before,  // each argument is worked out once more
  After,   // it is kept in a variable
};

// A variable may be taken by reference, and so has to stay one.
void show_arguments(const Site& statement, Manner manner, Rewrite& rewrite) {
  Nodes shown;
  for (const Site& site : statement.subtree()) {
    const bool is_argument = site.is_in(Kind::List) && is_call(site.parent->parent->node);
    if (!is_argument || site.statement != &statement || !is_expression(site.node) ||
        is_literal(site.node) || is_function(site.node))
      continue;
    if (manner == Manner::Before || site.is(Kind::Variable)) {
      shown.push_back(site.node);
    } else {
      shown.push_back(build::variable("shown" + std::to_string(shown.size())));
      rewrite.replace(site.node, build::assign(shown.back(), site.node));
    }
  }
  if (shown.empty()) return;
  Nodes both = build::nodes(
      build::statement(build::call("print_r", build::nodes(build::array(std::move(shown))))),
      rewrite.apply(statement.node));
  if (manner == Manner::After) std::swap(both[0], both[1]);
  rewrite.splice(statement.node, std::move(both));
}

}  // namespace

bool drop_servers(Search& search) {
  Reproducer alone = search.best();
  alone.subject.servers.reset();
  alone.subject.hides_sent = false;
  return search.best().subject.servers && search.choose(std::move(alone));
}

bool print_what_is_sent(Search& search) {
  if (!search.best().subject.servers || search.best().subject.hides_sent) return false;
  return std::ranges::any_of(
      std::array{Manner::AsItIs, Manner::After, Manner::Before}, [&](Manner manner) {
        Reproducer candidate =
            search
                .edited([&](Rewrite& rewrite) {
                  for (const Site& site : search.outline()) {
                    if (manner != Manner::AsItIs &&
                        (site.is(Kind::ExpressionStatement) || site.is(Kind::Return)))
                      show_arguments(site, site.is(Kind::Return) ? Manner::Before : manner,
                                     rewrite);
                  }
                })
                .value_or(search.best());
        candidate.subject.hides_sent = true;
        return search.choose(std::move(candidate));
      });
}

}  // namespace offtrace::reducers
