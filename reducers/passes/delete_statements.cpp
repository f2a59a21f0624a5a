// Deletes statements, members, cases and catch clauses, from the outermost level inwards.
#include <algorithm>
#include <bit>

#include "reducers/passes/chunks.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// Shorter runs are not worth the extra tests: inline_variables does the same for them.
constexpr std::size_t kShortestMendedRun = 4;

bool is_item(const Site& site) {
  if (site.is_in(Kind::Block) || site.is_in(Kind::File)) return true;
  if (!site.is_in(Kind::List)) return false;
  const Node& item = site.is(Kind::Attributed) ? site.node[1] : site.node;
  return category_of(item.kind) == syntax::Category::Member || item.is(Kind::Case) ||
         item.is(Kind::Catch) || item.is(Kind::Hook) || item.is(Kind::TraitAlias) ||
         item.is(Kind::TraitPrecedence);
}

// An `else` or a `finally`. It is no level of its own, or a long `elseif` chain would make many.
bool is_last_branch(const Site& site) {
  return (site.is_in(Kind::If) || site.is_in(Kind::Try)) && site.index == 2 && site.node.present();
}

// A function or a class that is in use would only spoil the run that it is in.
bool is_declaration(const Site& site) {
  return site.is(Kind::Function) || site.is(Kind::ClassLike);
}

Sites items_at_level(const Outline& outline, std::size_t level) {
  Sites items;
  Sites open;
  for (const Site& site : outline) {
    while (!open.empty() && !open.back()->contains(site)) open.pop_back();
    if (open.size() == level && (is_item(site) || is_last_branch(site))) items.push_back(&site);
    if (is_item(site)) open.push_back(&site);
  }
  return items;
}

// Deleting a run can take the only assignment from a variable that later code reads. Unmended, a
// chain of such statements could only be deleted one by one, from its end.
class MendedDeletion {
 public:
  enum class Readers : std::uint8_t { Deleted, ReadOne };

  MendedDeletion(const Outline& outline, Rewrite& rewrite)
      : outline_(outline), rewrite_(rewrite), is_gone_(outline.root().size) {}

  void run(const Sites& run, Readers readers) {
    for (const Site* site : run) remove(*site);
    for (const Variable& variable : variables_of(outline_)) {
      if (!lost_its_value(variable)) continue;
      for (const Site* mention : variable.mentions) {
        if (is_gone(*mention)) continue;
        if (readers == Readers::ReadOne && mention->is_value()) {
          rewrite_.replace(mention->node, build::integer(1));
        } else {
          remove(*mention->statement);
        }
      }
    }
  }

 private:
  bool is_gone(const Site& site) const { return is_gone_[&site - &outline_.root()]; }

  void remove(const Site& site) {
    rewrite_.remove(site.node);
    std::fill_n(is_gone_.begin() + (&site - &outline_.root()), site.size, true);
  }

  bool lost_its_value(const Variable& variable) const {
    bool lost = false;
    for (const Site* mention : variable.mentions) {
      if (!defines_variable(*mention)) continue;
      if (!is_gone(*mention)) return false;
      lost = true;
    }
    return lost;
  }

  const Outline& outline_;
  Rewrite& rewrite_;
  std::vector<bool> is_gone_;  // by position in the outline
};

void propose_mended(const Outline& outline, const Sites& run, Edits& edits) {
  using enum MendedDeletion::Readers;
  for (const MendedDeletion::Readers readers : {Deleted, ReadOne}) {
    edits.emplace_back([&outline, run, readers](Rewrite& rewrite) {
      MendedDeletion(outline, rewrite).run(run, readers);
    });
  }
}

bool delete_level(Search& search, std::size_t level) {
  std::size_t length = 0;
  const Collect collect = [&](const Outline& outline) {
    Sites items = items_at_level(outline, level);
    if (length > 1) std::erase_if(items, [](const Site* item) { return is_declaration(*item); });
    return items;
  };
  bool improved = false;
  for (length = std::bit_ceil(collect(search.outline()).size()); length > 0; length /= 2) {
    const ProposeRun propose =
        length >= kShortestMendedRun ? ProposeRun(propose_mended) : propose_removal;
    if (!delete_runs(search, collect, length, propose)) continue;
    // What has just lost its last use would slow every later test down.
    delete_unused(search);
    improved = true;
  }
  return improved;
}

}  // namespace

bool delete_statements(Search& search) {
  bool improved = false;
  for (std::size_t level = 0; !items_at_level(search.outline(), level).empty(); ++level) {
    improved |= delete_level(search, level);
  }
  return improved;
}

}  // namespace offtrace::reducers
