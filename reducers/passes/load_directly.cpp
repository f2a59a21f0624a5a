// Puts the code that `eval` or an autoloader would load in the place of that call.
#include "engine/syntax/parser.h"
#include "reducers/passes/passes.h"
#include "reducers/source.h"

namespace offtrace::reducers {
namespace {

Nodes evaluated_by(const Node& call) {
  if (!call.is(Kind::Include) || call.text != "eval" || !call[0].is(Kind::String)) return {};
  try {
    Nodes code = syntax::parse("<?php " + call[0].text).children;
    std::erase_if(code, is_heading);
    return code;
  } catch (const syntax::SyntaxError&) {
    return {};
  }
}

// What a loader does for the one class that it knows.
Nodes autoloaded_by(const Node& call) {
  if (!call.is(Kind::Call) || call[0].text != "spl_autoload_register" || call[1].children.empty() ||
      !call[1][0].is(Kind::Closure))
    return {};
  const Nodes& body = call[1][0][2].children;
  return body.size() == 1 && body[0].is(Kind::If) ? body[0][1].children : body;
}

Edits propose_unwrapped(const Outline& outline) {
  Edits edits;
  for (const Site& site : outline) {
    if (!site.is(Kind::ExpressionStatement)) continue;
    for (const Nodes& code : {evaluated_by(site.node[0]), autoloaded_by(site.node[0])}) {
      if (!code.empty())
        edits.emplace_back([&site, code](Rewrite& rewrite) { rewrite.splice(site.node, code); });
    }
  }
  return edits;
}

}  // namespace

bool load_directly(Search& search) {
  bool improved = false;
  // Code in a string is one token, so shrink() would take its unwrapping for a loss.
  while (search.choose(propose_unwrapped(search.outline()))) improved = true;
  return improved;
}

}  // namespace offtrace::reducers
