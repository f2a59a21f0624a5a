#include "reducers/application/observation.h"

#include "reducers/application/bundle.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// Notes "ran SITE DEPTH" for a block or a statement, and "loaded SITE FILE" once an include is
// through.
constexpr std::string_view kObserver = R"php(
function offtrace_ran($site) {
    static $seen = [];
    if (!isset($seen[$site])) offtrace_note($seen[$site] = "ran\t$site\t" . count(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS)) . "\n");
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

bool is_step(const Site& site) {
  return (site.is_in(Kind::Block) || site.is_in(Kind::File)) && !is_heading(site.node) &&
         !site.is(Kind::Block) && !site.is(Kind::Namespace) && runs_code(site.node);
}

}  // namespace

bool is_located(const Site& site) {
  return site.is(Kind::Include) && site.node[0].is(Kind::Call) &&
         callee_of(site.node[0]) == kLocator;
}

bool is_branch(const Site& site) {
  return site.is(Kind::Block) && !site.is_in(Kind::Namespace) && !site.is_in(Kind::Declare);
}

Observation::Observation(Trials& trials, harness::Subject bundle) : bundle_(std::move(bundle)) {
  sources.try_emplace("", bundle_.script);
  for (const auto& [name, text] : bundle_.files) sources.try_emplace(name, text);
  harness::Subject observed = edited(
      [this](const Source& source, Rewrite& rewrite) { instrument(source.outline(), rewrite); });
  observed.prelude = kObserver;
  const std::string notes = trials.notes_of(observed);
  for (const std::string_view line : support::split_lines(notes))
    read_note(support::split(line, '\t'));
  std::erase_if(sources, [&](const auto& each) {
    return !each.first.empty() && bundle_.homes.empty() && !asked_.contains(each.first);
  });
}

harness::Subject Observation::edited(
    const std::function<void(const Source&, Rewrite&)>& edit) const {
  harness::Subject subject = bundle_;
  subject.files.clear();
  if (subject.place) subject.place->holds_script = false;
  for (const auto& each : sources) {
    (each.first.empty() ? subject.script : subject.files[each.first]) =
        each.second.edited([&](Rewrite& rewrite) { edit(each.second, rewrite); });
  }
  return subject;
}

void Observation::instrument(const Outline& outline, Rewrite& rewrite) {
  for (auto site = outline.rbegin(); site != outline.rend(); ++site) {
    if (!is_branch(*site) && !is_located(*site) && !is_step(*site)) continue;
    Node number = build::integer(static_cast<std::int64_t>(sites_.size()));
    sites_.push_back(&*site);
    Node copy = rewrite.apply(site->node);
    if (is_located(*site)) {
      copy[0] =
          build::call("\\offtrace_loading", build::nodes(std::move(number), std::move(copy[0])));
      rewrite.replace(site->node, build::call("\\offtrace_loaded", build::nodes(std::move(copy))));
      continue;
    }
    Node note = build::statement(build::call("\\offtrace_ran", build::nodes(std::move(number))));
    if (is_step(*site)) {
      rewrite.splice(site->node, build::nodes(std::move(note), std::move(copy)));
    } else {
      copy.children.insert(copy.children.begin(), std::move(note));
      rewrite.replace(site->node, std::move(copy));
    }
  }
}

void Observation::read_note(const std::vector<std::string_view>& fields) {
  const auto number_in = [&](std::size_t index) {
    return std::strtoul(fields[index].data(), nullptr, 10);
  };
  if (fields.size() < 3 || number_in(1) >= sites_.size()) return;
  const Site* site = sites_[number_in(1)];
  if (ran.insert(site).second && is_step(*site)) first_visits.push_back({site, number_in(2)});
  if (fields[0] == "ran") return;
  loads[site].emplace(fields[2]);
  asked_.emplace(fields[2]);
  if (fields[0] == "loaded") finished.emplace_back(site, fields[2]);
}

}  // namespace offtrace::reducers
