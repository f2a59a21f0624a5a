#include "reducers/source.h"

#include <algorithm>

#include "engine/syntax/errors.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "support/files.h"

namespace offtrace::reducers {
namespace {

bool has_body(const Site& site) {
  if (site.is(Kind::Properties)) return site.node[2].present();
  return (site.is(Kind::Function) || site.is(Kind::Method)) && site.node[2].present();
}

const Site* class_round(const Site& site) {
  return site.is(Kind::Function) ? nullptr : with_attributes(site).parent->parent;
}

}  // namespace

Texts read_sources(const harness::Subject& subject, const std::vector<std::string>& paths) {
  Texts texts = {{subject.place.value().real_path(), subject.script}};
  for (const std::string& path : paths) {
    std::error_code missing;  // as what lies in a phar is, or what the run itself wrote
    if (!texts.contains(path) && std::filesystem::is_regular_file(path, missing))
      texts[path] = support::read_file(path);
  }
  return texts;
}

Source::Source(std::string_view text, Comments comments, const Preparation& prepare) {
  try {
    Node tree = comments == Comments::Kept ? syntax::parse_with_layout(text) : syntax::parse(text);
    // Its data lies at an offset, which printing would change.
    parses_ = std::ranges::count(tree.children, Kind::HaltCompiler, &Node::kind) == 0;
    if (parses_) tree_ = std::move(tree);
  } catch (const syntax::SyntaxError&) {
    parses_ = false;
  }
  if (prepare) {
    Rewrite rewrite;
    prepare(Outline(tree_), rewrite);
    tree_ = rewrite.apply(tree_);
  }
  std::string prefix;
  for (const Site& site : outline_.emplace(tree_)) {
    if (site.is(Kind::Namespace)) prefix = site.node.text.empty() ? "" : site.node.text + "\\";
    if (site.is(Kind::ClassLike) && !site.node.text.empty())
      class_names_.push_back(prefix + site.node.text);
    if (!has_body(site) || (!routines_.empty() && routines_.back().site->contains(site))) continue;
    const Site* owner = class_round(site);
    std::string name = owner == nullptr           ? prefix
                       : owner->node.text.empty() ? "class@anonymous::"
                                                  : prefix + owner->node.text + "::";
    name += site.is(Kind::Properties) ? "$" + site.node[1][0].text : site.node.text;
    routines_.push_back({std::move(name), &site, owner});
  }
}

std::string Source::edited(const Edit& edit) const {
  Rewrite rewrite;
  edit(rewrite);
  return syntax::print(rewrite.apply(tree_));
}

const Site& with_attributes(const Site& declaration) {
  return declaration.is_in(Kind::Attributed) ? *declaration.parent : declaration;
}

Nodes statements_of(std::string_view code) {
  return syntax::parse(std::string("<?php ").append(code)).children;
}

}  // namespace offtrace::reducers
