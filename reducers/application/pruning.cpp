#include "reducers/application/pruning.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/oracle/commands.h"
#include "reducers/application/bundle.h"
#include "support/dropping.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// Notes "ran SITE" for a block, and "loaded SITE FILE" once an include is through.
constexpr std::string_view kObserver = R"php(
function offtrace_ran($site) {
    static $seen = [];
    if (!isset($seen[$site])) offtrace_note($seen[$site] = "ran\t$site\n");
}
function offtrace_loading($site, $path) {
    offtrace_note("asked\t$site\t$path\n");
    $GLOBALS['offtrace_loading'][] = "loaded\t$site\t$path\n";
    return $path;
}
function offtrace_loaded($result) {
    offtrace_note(array_pop($GLOBALS['offtrace_loading']));
    return $result;
}
)php";

// PHP's own interfaces ask for these.
constexpr std::string_view kDemandedMethods =
    " count getiterator current key next rewind valid offsetexists offsetget offsetset offsetunset "
    "jsonserialize serialize unserialize __tostring accept haschildren getchildren seek ";

bool is_located(const Site& site) {
  return site.is(Kind::Include) && site.node[0].is(Kind::Call) &&
         callee_of(site.node[0]) == kLocator;
}

bool is_branch(const Site& site) {
  return site.is(Kind::Block) && !site.is_in(Kind::Namespace) && !site.is_in(Kind::Declare);
}

// A bundle's files as trees, with what a run did in them. The script has the empty name.
class Observation {
 public:
  Observation(Trials& trials, const harness::Subject& bundle) : bundle_(bundle) {
    sources.try_emplace("", bundle.script);
    for (const auto& [name, text] : bundle.files) sources.try_emplace(name, text);
    harness::Subject observed = edited(
        [this](const Source& source, Rewrite& rewrite) { instrument(source.outline(), rewrite); });
    observed.prelude = kObserver;
    const std::string notes = trials.notes_of(observed);
    for (const std::string_view line : support::split_lines(notes))
      read_note(support::split(line, '\t'));
    std::erase_if(sources, [&](const auto& each) {
      return !each.first.empty() && bundle.homes.empty() && !asked_.contains(each.first);
    });
  }

  // It has only the files that are still among `sources`.
  harness::Subject edited(const std::function<void(const Source&, Rewrite&)>& edit) const {
    harness::Subject subject = bundle_;
    subject.files.clear();
    for (const auto& each : sources) {
      (each.first.empty() ? subject.script : subject.files[each.first]) =
          each.second.edited([&](Rewrite& rewrite) { edit(each.second, rewrite); });
    }
    return subject;
  }

  std::map<std::string, Source> sources;
  std::set<const Site*> ran;
  std::map<const Site*, std::set<std::string>> loads;  // the paths that each include asked for
  std::vector<std::pair<const Site*, std::string>> finished;  // includes, in that order

 private:
  void instrument(const Outline& outline, Rewrite& rewrite) {
    for (auto site = outline.rbegin(); site != outline.rend(); ++site) {
      if (!is_branch(*site) && !is_located(*site)) continue;
      Node number = build::integer(static_cast<std::int64_t>(sites_.size()));
      sites_.push_back(&*site);
      Node copy = rewrite.apply(site->node);
      if (site->is(Kind::Block)) {
        copy.children.insert(
            copy.children.begin(),
            build::statement(build::call("\\offtrace_ran", build::nodes(std::move(number)))));
      } else {
        copy[0] =
            build::call("\\offtrace_loading", build::nodes(std::move(number), std::move(copy[0])));
        copy = build::call("\\offtrace_loaded", build::nodes(std::move(copy)));
      }
      rewrite.replace(site->node, std::move(copy));
    }
  }

  void read_note(const std::vector<std::string_view>& fields) {
    const std::size_t number = fields.size() < 2
                                   ? sites_.size()
                                   : std::strtoul(std::string(fields[1]).c_str(), nullptr, 10);
    if (number >= sites_.size()) return;
    const Site* site = sites_[number];
    ran.insert(site);
    if (fields.size() < 3) return;
    loads[site].emplace(fields[2]);
    asked_.emplace(fields[2]);
    if (fields[0] == "loaded") finished.emplace_back(site, fields[2]);
  }

  const harness::Subject& bundle_;
  std::vector<const Site*> sites_;
  std::set<std::string> asked_;
};

// What demands a method comes first, since a method can go only after that.
std::vector<const Site*> dead_sites(const Observation& observation) {
  std::vector<const Site*> demands;
  std::vector<const Site*> dead;
  for (const auto& [name, source] : observation.sources) {
    for (const Site& site : source.outline()) {
      if (!dead.empty() && dead.back()->contains(site)) continue;
      const bool is_routine = site.is(Kind::Function) || site.is(Kind::Method);
      if (is_routine && !site.node[2].present()) {
        demands.push_back(&with_attributes(site));
      } else if (is_routine && !observation.ran.contains(&site.child(2)) &&
                 !support::contains(kDemandedMethods, " " + key_of(site.node.text) + " ")) {
        dead.push_back(&with_attributes(site));
      } else if (is_branch(site) && !site.node.children.empty() &&
                 !observation.ran.contains(&site)) {
        dead.push_back(&site);
      } else if (site.is(Kind::Attribute) && key_of(site.node[0].text) == "override") {
        demands.push_back(&site.child(0));
      }
    }
  }
  demands.insert(demands.end(), dead.begin(), dead.end());
  return demands;
}

void take_out(const Site& site, Rewrite& rewrite) {
  if (site.is(Kind::Block)) return rewrite.replace(site.node, build::block());
  if (site.is(Kind::Name)) return rewrite.rename(site.node, "Overrode");
  rewrite.remove(site.node);
}

// Such a file can be loaded at the start, whenever the application asked for it.
bool can_come_first(const Source& source, const Site& include) {
  const bool is_autoloaded = !source.class_names().empty() && !include.scope->is(Kind::File);
  return is_autoloaded || !runs_code(source.outline().root().node);
}

// Without an autoloader, PHP cannot check a method's types against classes that come later.
void drop_class_types(const Site& site, Rewrite& rewrite) {
  const bool is_type = (site.is_in(Kind::Method) && site.index == 1) ||
                       (site.is_in(Kind::Parameter) && site.index == 0 &&
                        site.scope->is(Kind::Method) && !site.parent->node.has(Flag::Readonly));
  const auto names_class = [](const Site& part) {
    return part.is(Kind::Name) &&
           !support::contains(
               " int float string bool array void mixed null false iterable callable object never ",
               " " + key_of(part.node.text) + " ");
  };
  if (is_type && std::ranges::any_of(site.subtree(), names_class)) rewrite.remove(site.node);
}

}  // namespace

void drop_what_never_ran(Trials& trials, Reproducer& bundle) {
  trials.begin_step("what never ran");
  const Observation observation(trials, bundle.subject);
  const std::vector<const Site*> dead = dead_sites(observation);
  const auto without = [&](const std::vector<bool>& is_dropped) {
    return Reproducer{observation.edited([&](const Source& source, Rewrite& rewrite) {
                        for (std::size_t index = 0; index < dead.size(); ++index) {
                          if (is_dropped[index] && source.outline().root().contains(*dead[index]))
                            take_out(*dead[index], rewrite);
                        }
                      }),
                      bundle.configuration};
  };
  const auto is_wrong_without = [&](const std::vector<bool>& drops) {
    return trials.is_wrong(without(drops));
  };
  if (is_wrong_without(std::vector<bool>(dead.size())))
    bundle = without(support::drop_what_can_go(dead.size(), is_wrong_without));
}

void load_directly(Trials& trials, Reproducer& bundle) {
  trials.begin_step("autoloading");
  const Observation observation(trials, bundle.subject);
  std::set<std::string> first;
  std::string loading;
  for (const auto& [include, name] : observation.finished) {
    const auto source = observation.sources.find(name);
    if (source != observation.sources.end() && can_come_first(source->second, *include) &&
        first.insert(name).second)
      loading += fmt::format("require {};", harness::php_literal(name));
  }
  const auto redirect = [&](const Site& include, Rewrite& rewrite) {
    const auto found = observation.loads.find(&include);
    std::set<std::string> rest =
        found == observation.loads.end() ? std::set<std::string>() : found->second;
    const bool has_first =
        std::erase_if(rest, [&](const std::string& name) { return first.contains(name); }) > 0;
    if (rest.empty()) return rewrite.replace(include.node, build::boolean(true));
    if (has_first) return rewrite.rename(include.node, "require_once");
    if (rest.size() == 1) rewrite.replace(include.node[0], build::string(*rest.begin()));
  };
  for (const bool keeps_types : {true, false}) {
    Reproducer direct = {
        observation.edited([&](const Source& source, Rewrite& rewrite) {
          for (const Site& site : source.outline()) {
            if (is_located(site)) redirect(site, rewrite);
            if (!keeps_types) drop_class_types(site, rewrite);
          }
          if (&source != &observation.sources.at("")) return;
          // After the settings and constants that the classes may need, and before all else.
          const Nodes& script = source.outline().root().node.children;
          const auto is_preparing = [](const Node& statement) {
            return !runs_code(statement) ||
                   (statement.is(Kind::ExpressionStatement) && statement[0].is(Kind::Call) &&
                    support::contains(" chdir error_reporting define spl_autoload_register ",
                                      " " + callee_of(statement[0]) + " "));
          };
          const Node& start = *std::find_if_not(script.begin(), script.end() - 1, is_preparing);
          Nodes statements = statements_of(loading);
          statements.push_back(rewrite.apply(start));
          rewrite.splice(start, std::move(statements));
        }),
        bundle.configuration};
    if (!trials.is_wrong(direct)) continue;
    bundle = std::move(direct);
    return;
  }
}

}  // namespace offtrace::reducers
