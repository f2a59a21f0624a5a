// Moves every declaration to the global namespace, under a name that no other has.
#include <algorithm>
#include <map>
#include <set>

#include "reducers/packing.h"
#include "reducers/passes/passes.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// Resolves names as PHP's compiler does, for the sites of an outline in their order.
class Resolver {
 public:
  void pass(const Site& site) {
    if (file_ != nullptr && !file_->contains(site)) *this = {};
    if (packed_file(site.node) != nullptr) {
      *this = {};
      file_ = &site;
    }
    if (site.is(Kind::Namespace)) {
      space_ = site.node.text;
      imports_.clear();
    }
    if (site.is(Kind::Import)) {
      const std::string& name = site.node[0].text;
      imports_[{site.node.text, key_of(site.node[1].present() ? site.node[1].text : name)}] =
          name.substr(name.starts_with('\\') ? 1 : 0);
    }
  }

  const std::string& space() const { return space_; }
  std::string own(const std::string& name) const {
    return space_.empty() ? name : space_ + "\\" + name;
  }

  // `sort` is as `use` has it: "function", "const", or empty for a class.
  std::string resolve(const std::string& name, const std::string& sort) const {
    if (name.starts_with('\\')) return name.substr(1);
    const std::size_t first_end = std::min(name.find('\\'), name.size());
    const std::string first = support::to_lower(name.substr(0, first_end));
    const bool is_qualified = first_end < name.size();
    if (is_qualified && first == "namespace") return own(name.substr(first_end + 1));
    const auto import = imports_.find({is_qualified ? "" : sort, first});
    return import == imports_.end() ? own(name) : import->second + name.substr(first_end);
  }

 private:
  const Site* file_ = nullptr;
  std::string space_;
  std::map<std::pair<std::string, std::string>, std::string> imports_;
};

bool is_global_declaration(const Site& site) {
  return ((site.is(Kind::Function) || site.is(Kind::ClassLike)) && !site.node.text.empty()) ||
         (site.is(Kind::Declarator) && site.is_in(Kind::Const));
}

bool is_reserved_type(const std::string& name) {
  return support::contains(
      " self parent static int float string bool array void mixed null true false iterable "
      "callable object never ",
      " " + support::to_lower(name) + " ");
}

void flatten_all(const Outline& outline, Rewrite& rewrite) {
  const auto flat = [](const std::string& name) { return support::replace_all(name, "\\", "_"); };
  std::set<std::string> declared;
  Resolver resolver;
  for (const Site& site : outline) {
    resolver.pass(site);
    if (is_global_declaration(site))
      declared.insert(support::to_lower(resolver.own(site.node.text)));
  }
  const auto is_declared = [&](const std::string& name) {
    return declared.contains(support::to_lower(name));
  };
  resolver = {};
  std::vector<const Site*> headings;
  for (const Site& site : outline) {
    resolver.pass(site);
    const std::string& text = site.node.text;
    if (site.is(Kind::Namespace) || site.is(Kind::Use)) {
      headings.push_back(&site);
    } else if (is_global_declaration(site)) {
      rewrite.rename(site.node, flat(resolver.own(text)));
    } else if (site.is(Kind::String) && is_declared(text.substr(text.starts_with('\\') ? 1 : 0))) {
      rewrite.rename(site.node, flat(text.substr(text.starts_with('\\') ? 1 : 0)));
    } else if (site.is(Kind::Constant) && key_of(text) == "__namespace__") {
      rewrite.replace(site.node, build::string(resolver.space()));
    } else if (site.is(Kind::Constant) || (site.is(Kind::Name) && !is_reserved_type(text))) {
      const std::string sort = site.is(Kind::Constant)  ? "const"
                               : site.is_in(Kind::Call) ? "function"
                                                        : "";
      const std::string full = resolver.resolve(text, sort);
      // A function or a constant that its namespace lacks is the global one.
      const bool falls_back =
          !sort.empty() && full == resolver.own(text) && !support::contains(text, "\\");
      rewrite.rename(site.node, is_declared(full) ? flat(full) : falls_back ? text : full);
    }
  }
  for (auto site = headings.rbegin(); site != headings.rend(); ++site) {
    const Node& heading = (*site)->node;
    rewrite.splice(heading, heading.is(Kind::Use) ? Nodes() : rewrite.apply(heading[0]).children);
  }
}

}  // namespace

bool flatten_namespaces(Search& search) {
  const auto is_heading_of_names = [](const Site& site) {
    return site.is(Kind::Namespace) || site.is(Kind::Use);
  };
  return std::any_of(search.outline().begin(), search.outline().end(), is_heading_of_names) &&
         search.choose([&](Rewrite& rewrite) { flatten_all(search.outline(), rewrite); });
}

}  // namespace offtrace::reducers
