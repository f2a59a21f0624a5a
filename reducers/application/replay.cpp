#include "reducers/application/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "harness/oracle/commands.h"
#include "reducers/application/recording.h"
#include "reducers/tuning.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// Compiled code that forgets a store reads what an earlier call left on the stack. In the
// application other calls came between, so in a replay this one does.
constexpr std::string_view kStirrer = "function offtrace_stir() { return func_num_args(); }\n";
constexpr std::string_view kStirring =
    "offtrace_stir(3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3);";

constexpr std::string_view kEndOfCall = "<end of call>";

// How many calls came out right before the first that did not.
std::uint64_t right_calls(const harness::Judgement& divergence) {
  const std::string& right = divergence.reference().output;
  const std::string_view same(
      right.begin(), std::ranges::mismatch(right, divergence.failing().outcome.output).in1);
  std::uint64_t calls = 0;
  for (std::size_t at = same.find(kEndOfCall); at != std::string_view::npos;
       at = same.find(kEndOfCall, at + 1))
    ++calls;
  return calls;
}

bool declares(const Site& site) {
  return std::ranges::any_of(site.subtree(), [&](const Site& inner) {
    const bool is_named =
        (inner.is(Kind::Function) || inner.is(Kind::ClassLike)) && !inner.node.text.empty();
    return (is_named || inner.is(Kind::Const)) && inner.scope == site.scope;
  });
}

// A file is loaded for what it declares, even under a condition, and must do nothing else.
void keep_declarations(const Outline& outline, Rewrite& rewrite) {
  for (const Site& site : outline) {
    const bool is_listed = site.is_in(Kind::File) || site.is_in(Kind::Block);
    if (is_listed && site.scope->is(Kind::File) && runs_code(site.node) && !declares(site))
      rewrite.remove(site.node);
  }
}

// The script has to set the properties and call the method from outside.
void open_members(const Outline& outline, const std::string& code, Rewrite& rewrite) {
  const auto is_used = [&](const Node& member) {
    return support::contains(code, "->" + member.text + " =");
  };
  const auto is_called = [&](const Node& method) {
    return support::contains(code, "->" + method.text + "(") ||
           support::contains(code, "::" + method.text + "(");
  };
  for (auto site = outline.rbegin(); site != outline.rend(); ++site) {
    const Node& node = site->node;
    const bool is_promoted =
        node.is(Kind::Parameter) && key_of(site->scope->node.text) == "__construct" &&
        (node.has(Flag::Private) || node.has(Flag::Protected) || node.has(Flag::Readonly));
    const bool is_needed =
        (node.is(Kind::Properties) && std::ranges::any_of(node[1].children, is_used)) ||
        (is_promoted && is_used(node)) || (node.is(Kind::Method) && is_called(node));
    if (!is_needed && !(node.is(Kind::ClassLike) && node.has(Flag::Readonly))) continue;
    Node opened = rewrite.apply(node);
    for (const Flag flag :
         {Flag::Private, Flag::Protected, Flag::PrivateSet, Flag::ProtectedSet, Flag::Readonly})
      opened.clear(flag);
    if (is_needed) opened.set(Flag::Public);
    rewrite.replace(node, std::move(opened));
  }
}

enum class Manner : std::uint8_t {
  FirstOverAgain,  // the first call as often as there were calls, on objects that carry its effects
  Each,
  EachInFull,  // and it prints what a call does to its object and its arguments, or throws
};

std::string code_for(const Recording::Call& call, const Routine& routine, Manner manner) {
  const bool shows_all = manner == Manner::EachInFull;
  const Node& function = routine.site->node;
  std::string code = manner == Manner::FirstOverAgain ? "" : call.setup;
  std::vector<std::string> arguments = call.arguments;
  std::string shown = call.receiver.starts_with('$') ? call.receiver : "null";
  const auto is_reference = [](const Site& site) {
    return site.is(Kind::Parameter) && site.node.has(Flag::ByReference);
  };
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (!shows_all && std::ranges::none_of(routine.site->child(0).subtree(), is_reference)) break;
    code += fmt::format("$a{} = {};", index, arguments[index]);
    shown += ", " + (arguments[index] = fmt::format("$a{}", index));
  }
  const std::string callee = routine.owner == nullptr                 ? "\\" + routine.name
                             : key_of(function.text) == "__construct" ? "new " + call.receiver
                             : call.receiver.starts_with('$')
                                 ? call.receiver + "->" + function.text
                                 : call.receiver + "::" + function.text;
  std::string value = fmt::format("{}({})", callee, support::join(arguments, ", "));
  const auto yields = [&](const Site& site) {
    return (site.is(Kind::Yield) || site.node.op == Operator::YieldFrom) &&
           site.scope == routine.site;
  };
  if (std::ranges::any_of(routine.site->subtree(), yields))
    value = fmt::format("iterator_to_array({}, false)", value);
  code += kStirring;
  code += shows_all ? fmt::format(
                          "try {{ var_dump({}); }} catch (Throwable $e) {{ echo $e->getMessage(); "
                          "}} print_r([{}]);",
                          value, shown)
                    : fmt::format("var_dump({});", value);
  code += fmt::format("echo '{}';", kEndOfCall);
  return call.times == 1 ? code + "\n"
                         : fmt::format("for ($i = 0; $i < {}; $i++) {{ {} }}\n", call.times, code);
}

std::string code_for(const Recording& recording, const Routine& routine, Manner manner) {
  if (manner == Manner::FirstOverAgain) {
    Recording::Call first = recording.calls.front();
    first.times = recording.total;
    return first.setup + code_for(first, routine, manner);
  }
  std::string code;
  for (const Recording::Call& call : recording.calls) code += code_for(call, routine, manner);
  return code;
}

// Stands for each call that leads out of the culprit's file. What went there is printed.
constexpr std::string_view kOutside = R"(function offtrace_outside($site, ...$arguments) {{
    static $counts = [];
    print_r($arguments);
    $results = match ($site) {{ {}default => [null] }};
    return $results[($counts[$site] = ($counts[$site] ?? -1) + 1) % count($results)];
}}
)";

// How much of the application a replay has. The less, the cheaper it is to try and to reduce.
enum class Reach : std::uint8_t {
  OwnFile,   // and any class that it asks for
  AllFiles,  // that declare functions
  Isolated,  // its own file, with recorded results in the place of the culprit's outward calls
};

void isolate(const Source& source, const Routine& routine, Rewrite& rewrite) {
  const std::vector<const Site*> calls = outward_calls(source, routine);
  for (std::size_t index = calls.size(); index-- > 0;) {
    const Node& call = calls[index]->node;
    Nodes arguments = rewrite.apply(call.children.back()).children;
    arguments.insert(arguments.begin(), build::integer(static_cast<std::int64_t>(index)));
    rewrite.replace(call, build::call("\\offtrace_outside", std::move(arguments)));
  }
}

std::string outside_for(const Recording& recording) {
  std::string arms;
  for (const auto& [site, results] : recording.results)
    arms += fmt::format("{} => [{}], ", site, support::join(results, ", "));
  return fmt::format(kOutside, arms);
}

class Replayer {
 public:
  Replayer(Trials& trials, const Bundler& bundler) : trials_(trials), bundler_(bundler) {
    for (const auto& [path, text] : bundler.sources()) sources_.try_emplace(path, text);
  }

  std::optional<Reproducer> run(std::span<const harness::Culprit> culprits) {
    for (const harness::Culprit& culprit : culprits)
      waiting_.emplace_back(culprit.file, culprit.function);
    std::set<const Routine*> tried;
    for (; !waiting_.empty() && tried.size() < tuning::kMostFunctionsReplayed;
         waiting_.pop_front()) {
      const auto [path, name] = waiting_.front();
      if (!sources_.contains(path)) continue;
      for (const Routine& routine : sources_.at(path).routines()) {
        const bool is_meant =
            routine.name == name || (routine.owner != nullptr && routine.site->node.text == name);
        if (!is_meant || routine.site->is(Kind::Properties) || !tried.insert(&routine).second)
          continue;
        if (std::optional<Reproducer> found = replay(path, routine)) return found;
      }
    }
    return std::nullopt;
  }

 private:
  struct Culprit {
    const std::string& path;
    const Routine& routine;
  };
  struct Replay {
    Reproducer reproducer;
    std::uint64_t right_calls;
  };

  std::optional<Reproducer> replay(const std::string& path, const Routine& routine) {
    const Source commented(bundler_.sources().at(path), Source::Comments::Kept,
                           trials_.phars().preparation_for(path));
    const Routine& same = commented.routines().at(&routine - sources_.at(path).routines().data());
    const Recording all = record_calls(trials_, path, commented, same, 0);
    waiting_.insert(waiting_.end(), all.callers.begin(), all.callers.end());
    const Culprit culprit = {path, routine};
    const std::initializer_list<Manner> every_manner = {Manner::FirstOverAgain, Manner::Each,
                                                        Manner::EachInFull};
    Reach reach = Reach::OwnFile;
    std::optional<Replay> whole = replay(all, culprit, reach, every_manner);
    if (!whole) whole = replay(all, culprit, reach = Reach::AllFiles, every_manner);
    if (!whole && !all.calls.empty() && !outward_calls(commented, same).empty()) {
      whole = replay(record_calls(trials_, path, commented, same, 0, /*with_results=*/true),
                     culprit, Reach::Isolated, every_manner);
      if (whole) return whole->reproducer;
    }
    if (!whole) return std::nullopt;
    if (all.total <= tuning::kFewCalls) return whole->reproducer;

    // The calls before the first wrong one may only have led up to its values, and made it hot.
    Recording one = record_calls(trials_, path, commented, same, whole->right_calls);
    one.calls.resize(std::min<std::size_t>(one.calls.size(), 1));
    for (Recording::Call& call : one.calls) call.times = tuning::kCallsToGetHot;
    return replay(one, culprit, reach, {Manner::Each, Manner::EachInFull})
        .value_or(*whole)
        .reproducer;
  }

  std::optional<Replay> replay(const Recording& recording, const Culprit& culprit, Reach reach,
                               std::initializer_list<Manner> manners) {
    if (recording.calls.empty()) return std::nullopt;
    const harness::Configuration& failing = trials_.original().configuration;
    std::vector<harness::Configuration> rows = {failing};
    if (recording.total > tuning::kFewCalls) {
      for (harness::Configuration& eager : trials_.profile().more_eager(failing))
        rows.push_back(std::move(eager));
    }
    for (const Manner manner : manners) {
      const harness::Subject bundle =
          bundle_for(recording, code_for(recording, culprit.routine, manner), culprit, reach);
      for (const harness::Configuration& row : rows) {
        if (!trials_.is_wrong({bundle, row})) continue;
        if (const auto divergence = trials_.confirm({bundle, row}))
          return Replay{{bundle, row}, right_calls(*divergence)};
      }
    }
    return std::nullopt;
  }

  harness::Subject bundle_for(const Recording& recording, const std::string& calls,
                              const Culprit& culprit, Reach reach) const {
    Texts texts;
    std::string classes;
    std::string loads;
    std::set<std::string> mentioned;
    std::set<std::string> declared;
    for (const auto& each : sources_) {
      const auto& [path, source] = each;
      const bool is_own = path == culprit.path;
      if (!source.parses() || (!is_own && reach != Reach::AllFiles && source.class_names().empty()))
        continue;
      texts[path] = source.edited([&](Rewrite& rewrite) {
        if (is_own && reach == Reach::Isolated) isolate(each.second, culprit.routine, rewrite);
        keep_declarations(each.second.outline(), rewrite);
        open_members(each.second.outline(), calls, rewrite);
      });
      for (const std::string& name : source.class_names())
        classes += fmt::format("{} => {}, ", harness::php_literal(support::to_lower(name)),
                               harness::php_literal(path));
      bool is_loaded_first = false;
      for (const Site& site : source.outline()) {
        if (site.is(Kind::Constant)) mentioned.insert(key_of(site.node.text));
        if (site.is(Kind::Declarator) && site.is_in(Kind::Const))
          declared.insert(key_of(site.node.text));
        is_loaded_first |= site.is(Kind::Function) || site.is(Kind::Const);
      }
      if (is_loaded_first && (is_own || reach == Reach::AllFiles))
        loads += Bundler::loading(path) + ";\n";
    }
    std::string code = fmt::format("{}error_reporting({});\n", kStirrer, recording.error_level);
    if (reach == Reach::Isolated) code += outside_for(recording);
    code += fmt::format(
        "spl_autoload_register(function ($class) {{ if ($path = [{}][strtolower($class)] ?? 0) "
        "require_once \\{}($path); }});\n",
        classes, kLocator);

    for (const auto& [name, value] : recording.constants) {
      if (mentioned.contains(key_of(name)) && !declared.contains(key_of(name)))
        code += fmt::format("define({}, {});\n", harness::php_literal(name), value);
    }
    harness::Subject bundle = bundler_.with(code + loads + calls, texts);
    bundle.requests = 1;  // the recording has the calls of them all
    bundle.web_requests.clear();
    bundle.workers = 1;
    bundle.servers.reset();
    return bundle;
  }

  Trials& trials_;
  const Bundler& bundler_;
  std::map<std::string, Source> sources_;
  std::deque<std::pair<std::string, std::string>> waiting_;  // each a file, and a function in it
};

}  // namespace

std::optional<Reproducer> replay_culprits(Trials& trials, const Bundler& bundler,
                                          std::span<const harness::Culprit> culprits) {
  trials.begin_step("replaying the culprit");
  return Replayer(trials, bundler).run(culprits);
}

}  // namespace offtrace::reducers
