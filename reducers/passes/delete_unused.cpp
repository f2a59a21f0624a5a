// Deletes the functions, classes and members that the program's code cannot reach by name.
#include <map>
#include <set>

#include "reducers/passes/chunks.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// PHP itself calls the magic methods.
bool needs_a_use(const Site& site) {
  return (site.is(Kind::Function) || site.is(Kind::ClassLike) || site.is(Kind::Method)) &&
         !site.node.text.empty() && !(site.is(Kind::Method) && site.node.text.starts_with("__"));
}

class Reachability {
 public:
  explicit Reachability(const Outline& outline) {
    pending_.push_back(&outline.root());
    while (!pending_.empty()) {
      const Site* next = pending_.back();
      pending_.pop_back();
      visit(*next);
    }
  }

  // Outermost declarations only.
  std::set<const Site*> unreached() const {
    std::set<const Site*> sites;
    for (const auto& [symbol, declarations] : waiting_) {
      sites.insert(declarations.begin(), declarations.end());
    }
    return sites;
  }

 private:
  void visit(const Site& reached) {
    const std::span<const Site> sites = reached.subtree();
    for (std::size_t index = 1; index < sites.size();) {
      const Site& site = sites[index];
      const std::optional<Symbol> declared = needs_a_use(site) ? declared_by(site) : std::nullopt;
      if (declared) {
        (used_.contains(*declared) ? pending_ : waiting_[*declared]).push_back(&site);
      } else if (const std::optional<Symbol> symbol = used_by(site)) {
        use(*symbol);
      } else if (site.is(Kind::String)) {
        using enum Symbol::Space;
        for (const auto space : {Function, Class, Method}) use({space, key_of(site.node.text)});
      }
      index += declared ? site.size : 1;
    }
  }

  void use(const Symbol& symbol) {
    used_.insert(symbol);
    if (const auto entry = waiting_.extract(symbol)) {
      pending_.insert(pending_.end(), entry.mapped().begin(), entry.mapped().end());
    }
  }

  std::set<Symbol> used_;
  std::map<Symbol, std::vector<const Site*>> waiting_;  // for a use
  std::vector<const Site*> pending_;
};

}  // namespace

bool delete_unused(Search& search) {
  return delete_in_chunks(search, [](const Outline& outline) {
    Sites sites;
    for (const Site* site : Reachability(outline).unreached()) {
      sites.push_back(site->is_in(Kind::Attributed) ? site->parent : site);
    }
    return sites;
  });
}

}  // namespace offtrace::reducers
