// Puts the code of a packed file in the place of the one include that loads it.
#include <algorithm>
#include <bit>

#include "reducers/packing.h"
#include "reducers/passes/chunks.h"
#include "reducers/passes/passes.h"
#include "reducers/source.h"
#include "reducers/tuning.h"

namespace offtrace::reducers {
namespace {

const Node* file_loaded_by(const Outline& outline, const Site& include) {
  const Nodes& statements = outline.root().node.children;
  const auto file = std::ranges::find_if(statements, [&](const Node& statement) {
    const std::string* name = packed_file(statement);
    return name != nullptr && *name == include.node[0].text;
  });
  return file == statements.end() ? nullptr : &*file;
}

Sites plain_includes(const Outline& outline) {
  Sites includes;
  for (const Site& site : outline) {
    if (site.is(Kind::Include) && site.node[0].is(Kind::String) &&
        file_loaded_by(outline, site) != nullptr)
      includes.push_back(&site);
  }
  return includes;
}

bool lies_in_packed_file(const Site& site) {
  return site.parent != nullptr &&
         (packed_file(site.node) != nullptr || lies_in_packed_file(*site.parent));
}

// Returns the `declare` and `namespace` that it had to leave behind.
Nodes merge_file(const Outline& outline, const Site& include, Rewrite& rewrite) {
  const Node& file = *file_loaded_by(outline, include);
  Nodes code;
  Nodes headings;
  for (const Node& statement : file[1].children)
    (is_heading(statement) && !statement.is(Kind::Use) ? headings : code).push_back(statement);
  const bool returns = !code.empty() && code.back().is(Kind::Return) && code.back()[0].present();
  if (include.is_in(Kind::ExpressionStatement)) {
    rewrite.splice(include.parent->node, std::move(code));
  } else if (returns) {
    rewrite.replace(include.node, code.back()[0]);
    code.back() = rewrite.apply(include.statement->node);
    rewrite.splice(include.statement->node, std::move(code));
  } else {
    return {};
  }
  rewrite.remove(file);
  return headings;
}

void propose_merging(const Outline& outline, Sites run, Edits& edits) {
  // One that lies in another file may be about to move.
  if (run.size() > 1)
    std::erase_if(run, [](const Site* include) { return lies_in_packed_file(*include); });
  edits.emplace_back([&outline, run](Rewrite& rewrite) {
    for (const Site* include : run) merge_file(outline, *include, rewrite);
  });
  if (run.size() != 1) return;
  edits.emplace_back([&outline, run](Rewrite& rewrite) {
    Nodes headings = merge_file(outline, *run.front(), rewrite);
    if (headings.empty()) return;
    Node all = rewrite.apply(outline.root().node);
    all.children.insert(all.children.begin(), headings.begin(), headings.end());
    for (const Node& statement : outline.root().node.children) rewrite.remove(statement);
    rewrite.splice(outline.root().node[0], std::move(all.children));
  });
}

}  // namespace

bool merge_files(Search& search) {
  const std::size_t count = plain_includes(search.outline()).size();
  if (count == 0 || search.outline().root().size > tuning::kLargeProgram) return false;
  bool improved = flatten_namespaces(search);
  for (std::size_t length = std::bit_ceil(count); length > 0; length /= 2)
    improved |= delete_runs(search, plain_includes, length, propose_merging);
  return improved;
}

}  // namespace offtrace::reducers
