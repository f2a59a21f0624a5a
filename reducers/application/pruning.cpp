#include "reducers/application/pruning.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/oracle/commands.h"
#include "reducers/application/observation.h"
#include "reducers/tuning.h"
#include "support/dropping.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// PHP's own interfaces ask for these.
constexpr std::string_view kDemandedMethods =
    " count getiterator current key next rewind valid offsetexists offsetget offsetset offsetunset "
    "jsonserialize serialize unserialize __tostring accept haschildren getchildren seek ";

// The bodies come first, since nothing can miss them. What demands a method comes before the
// methods. One that the program may ask for by name is left to the passes.
std::vector<const Site*> dead_sites(const Observation& observation) {
  std::vector<const Site*> bodies;
  std::vector<const Site*> demands;
  std::vector<const Site*> routines;
  std::set<std::string> strings;
  for (const auto& [name, source] : observation.sources) {
    for (const Site& site : source.outline()) {
      if (!bodies.empty() && bodies.back()->contains(site)) continue;
      const bool is_routine = site.is(Kind::Function) || site.is(Kind::Method);
      if (site.is(Kind::String)) strings.insert(key_of(site.node.text));
      if (is_routine && !site.node[2].present()) {
        demands.push_back(&with_attributes(site));
      } else if (is_routine && !observation.ran.contains(&site.child(2)) &&
                 !support::contains(kDemandedMethods, " " + key_of(site.node.text) + " ")) {
        routines.push_back(&site);
      } else if (is_branch(site) && !site.node.children.empty() &&
                 !observation.ran.contains(&site)) {
        bodies.push_back(&site);
      } else if (site.is(Kind::Attribute) && key_of(site.node[0].text) == "override") {
        demands.push_back(&site.child(0));
      }
    }
  }
  std::erase_if(routines,
                [&](const Site* site) { return strings.contains(key_of(site->node.text)); });
  bodies.insert(bodies.end(), demands.begin(), demands.end());
  for (const Site* routine : routines) bodies.push_back(&with_attributes(*routine));
  return bodies;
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

void take_out(const Site& site, Rewrite& rewrite) {
  if (site.is(Kind::Block)) return rewrite.replace(site.node, build::block());
  if (site.is(Kind::Name)) return rewrite.rename(site.node, "Overrode");
  rewrite.remove(site.node);
}

std::set<const Site*> drop_what_never_ran(Trials& trials, const Observation& observation,
                                          Reproducer& bundle) {
  trials.begin_step("what never ran");
  const std::vector<const Site*> dead = dead_sites(observation);
  std::map<const Site*, std::vector<std::size_t>> in_file;
  for (std::size_t index = 0; index < dead.size(); ++index) {
    const Site* root = dead[index];
    while (root->parent != nullptr) root = root->parent;
    in_file[root].push_back(index);
  }
  // The passes get to the rest, once a test costs less.
  std::size_t failures = 0;
  const auto take_if_wrong = [&](const std::vector<bool>& is_dropped) {
    if (failures == tuning::kMostFailuresInPruning) return false;
    Reproducer pruned = {observation.edited([&](const Source& source, Rewrite& rewrite) {
                           for (const std::size_t index : in_file[&source.outline().root()]) {
                             if (is_dropped[index]) take_out(*dead[index], rewrite);
                           }
                         }),
                         bundle.configuration};
    const bool is_wrong = trials.is_wrong(pruned);
    failures += is_wrong ? 0 : 1;
    if (is_wrong) bundle = std::move(pruned);
    return is_wrong;
  };
  std::set<const Site*> gone(dead.begin(), dead.end());
  for (const Site* kept :
       support::kept_of(dead, support::drop_what_can_go(dead.size(), take_if_wrong)))
    gone.erase(kept);
  return gone;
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
