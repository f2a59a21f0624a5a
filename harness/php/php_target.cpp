#include "harness/php/php_target.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <random>
#include <set>

#include "engine/syntax/parser.h"
#include "engine/syntax/top_level.h"
#include "harness/oracle/commands.h"
#include "harness/oracle/evidence.h"
#include "harness/php/binary/backtrace.h"
#include "harness/php/binary/code_map.h"
#include "harness/php/build/build_watch.h"
#include "harness/php/build/extensions.h"
#include "harness/php/build/php_ini.h"
#include "harness/php/launch/audit.h"
#include "harness/php/launch/messages.h"
#include "harness/php/preloading.h"
#include "harness/php/profile.h"
#include "harness/php/ssa_dump.h"
#include "harness/php/variants.h"
#include "harness/php/web/web_server.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using support::contains;

// Reports whether opcache took the script, whether the JIT is on, and whether merely loading and
// running another file makes it emit code.
constexpr std::string_view kReadinessProbe = R"(<?php
$before = opcache_get_status(false);
require FOLDER . "/companion.php";
$after = opcache_get_status(false);
if (opcache_is_script_cached(__FILE__)) echo "[cached]";
if (!empty($after["jit"]["on"]) && $after["jit"]["buffer_size"] > 0) {
    echo "[jit on]";
    if ($after["jit"]["buffer_free"] < $before["jit"]["buffer_free"]) echo "[compiled]";
}
)";
constexpr std::string_view kReadinessCompanion =
    "<?php function twice($n) { return 2 * $n; } twice(strlen(__FILE__));";

// Gets hot, takes a side exit, and has work left for the end of the request.
constexpr std::string_view kForkProbe = R"(<?php
$last = new class { function __destruct() { echo "destructed\n"; } };
for ($sum = $i = 0; $i < 500; $i++) $sum += $i < 300 ? $i : 2;
echo $sum, $undefined, $argv[0], "\n";
exit(7);
)";

constexpr std::size_t kMostReadinessKept = 256;

struct Readiness {
  std::string problem;  // why the mode does not work with these settings, or empty
  bool compiles_everything = false;
};

// What few commands need, and a target's clones share.
struct Lazy {
  std::once_flag has_map;
  std::optional<CodeMap> map;
  Backtraces backtraces;
  std::once_flag has_php_ini;
  Ini php_ini;  // what the user's own php reads
  std::once_flag has_extensions;
  std::vector<std::string> extensions;  // of that php.ini
  std::once_flag has_twin;
  std::unique_ptr<Target> twin;
  BuildWatch build_watch;
};

// An empty file, or one with nothing but declarations, has no code to run.
bool runs_code(const std::string& script) {
  try {
    return syntax::runs_code(syntax::parse(script));
  } catch (const syntax::SyntaxError&) {
    return true;
  }
}

// PHP says so, and goes on, when the JIT does not work with some other setting or extension.
std::string_view jit_warning_at_start_up(const Outcome& outcome) {
  constexpr std::string_view kPlace = " in Unknown on line 0\n";
  for (const std::string_view text : {std::string_view(outcome.output), {outcome.errors}}) {
    for (std::size_t end = 0; (end = text.find(kPlace, end)) != std::string_view::npos; ++end) {
      const std::size_t start = text.rfind('\n', end) + 1;
      const std::string_view line = text.substr(start, end - start);
      if (contains(line, "Warning: ") && contains(line, "JIT")) return line;
    }
  }
  return {};
}

class PhpTarget final : public Target, private Instrumentation {
 public:
  PhpTarget(Build build, Profile profile, std::shared_ptr<Lazy> lazy)
      : build_(std::move(build)), profile_(std::move(profile)), lazy_(std::move(lazy)) {}

  const TargetProfile& profile() const override { return profile_; }

  std::unique_ptr<Target> clone() const override {
    return std::make_unique<PhpTarget>(build_, profile_, lazy_);
  }

  Outcome run(const Subject& subject, const Configuration& configuration,
              const RunOptions& options) override {
    return lazy_->build_watch.guard([&] { return run_in_mode(subject, configuration, options); });
  }

  Outcome run_in_mode(const Subject& subject, const Configuration& configuration,
                      const RunOptions& options) {
    if (!options.dumps.empty()) {
      throw support::Error("--dump is for the built-in engine; for php, set opcache.jit_debug");
    }
    if (!info().is_web_server && !subject.web_requests.empty())
      return {.end = End::Unsupported,
              .message = "a --request-list needs php-cgi or php-fpm as --php"};
    if (subject.workers > 1 && build_.launch.sapi != Sapi::Fpm)
      return {.end = End::Unsupported, .message = "--workers needs php-fpm as --php"};
    if (std::string why = info().is_web_server ? why_not_served(subject) : ""; !why.empty())
      return {.end = End::Unsupported, .message = std::move(why)};
    Ini ini = profile_.settings().for_run(subject, configuration);
    // Such a test may be about the very settings that php refuses.
    if (options.as_written) {
      for (const auto& [name, value] : configuration.ini) ini[name] = value;
      return launch(subject, ini, options);
    }
    if (configuration.mode == Mode::Interpreter) return launch(subject, ini, options);
    if (std::string lack = what_is_lacking(configuration.mode); !lack.empty()) {
      return {.end = End::Unavailable, .message = std::move(lack)};
    }
    if (options.on_output) ini.merge(profile_.settings().diagnostics(subject));
    const bool user_wants_log = ini.contains("opcache.jit_debug");
    if (configuration.mode == Mode::Tracing && options.counts_traces) {
      std::string& log = ini["opcache.jit_debug"];
      log = std::to_string(std::strtoul(log.c_str(), nullptr, 0) |
                           (options.feedback ? kLogFeedback : kLogCompiled));
    }
    Outcome outcome = options.audits ? audit(subject, configuration.mode, ini, options)
                                     : launch(subject, ini, options);
    outcome.jit = read_trace_log(outcome.errors);
    if (options.feedback && outcome.errors.find("---- TRACE ") != std::string::npos)
      outcome.trace_log = outcome.errors;
    if (!user_wants_log && options.counts_traces)
      outcome.errors = without_trace_log(outcome.errors);

    if (const std::string_view refusal = jit_warning_at_start_up(outcome); !refusal.empty())
      return {.end = End::Unavailable, .message = std::string(refusal)};
    // A compiled trace is proof enough. Otherwise the mode may be silently off, or so broken that
    // it fails or warns on any program at all.
    const bool warned_at_start_up = contains(outcome.output, " in Unknown on line 0\n");
    const auto did_work = [&] { return !outcome.output.empty() || runs_code(subject.script); };
    if (outcome.jit.ran && outcome.end == End::Finished && !warned_at_start_up) {
      outcome.jit.ran = did_work();  // the return from an empty file makes a trace too
      return outcome;
    }
    const Readiness& readiness = readiness_of(configuration.mode, ini, subject, options);
    if (!readiness.problem.empty()) return {.end = End::Unavailable, .message = readiness.problem};
    // The function JIT keeps no log, but takes every script that PHP can compile.
    outcome.jit.ran |= configuration.mode == Mode::Function && readiness.compiles_everything &&
                       !may_not_have_compiled(outcome) && did_work();
    return outcome;
  }

  Instrumentation* instrumentation() override {
    if (!build_.launch.forks) return nullptr;
    std::call_once(lazy_->has_map, [this] {
      try {
        lazy_->map.emplace(build_.code_file, build_.extension_file);
      } catch (const support::Error&) {
        lazy_->map.reset();  // triage does without, as it does without a fork server
      }
    });
    return lazy_->map ? this : nullptr;
  }

  std::optional<Beliefs> beliefs_about(const Subject& subject, const Limits& limits) override {
    if (!what_is_lacking(Mode::Optimizer).empty()) return Beliefs();
    Ini ini = profile_.settings().for_run(subject, profile_.settings().usual(subject).front());
    ini["opcache.opt_debug_level"] = kDumpBeforeDataFlowPass;
    // Feedback has standard error buffered.
    const Outcome outcome = lazy_->build_watch.guard(
        [&] { return launch(subject, ini, {.limits = limits, .feedback = true}); });
    if (outcome.end != End::Finished) return std::nullopt;
    return read_ssa_dump(outcome.errors);
  }

  const Target* native_twin() override {
    std::call_once(lazy_->has_twin, [this] {
      const std::string path = info().path + "-native";
      if (!build_.launch.is_emulated || !std::filesystem::exists(path)) return;
      Ini ini = build_.users;
      ini.erase("zend_extension");
      lazy_->twin = open({.path = path, .ini = ini, .contained = !info().has_side_effects});
    });
    return lazy_->twin.get();
  }

  std::optional<std::string> furnish(Subject& subject, std::span<const std::string> extensions,
                                     const Limits& limits) override {
    if (subject.is_command || !subject.php_ini.empty()) {
      subject.inherited = read_php_ini(build_, subject.php_ini);
    } else {
      add_usual_extensions(subject, limits);
    }
    std::optional<std::string> missing = load_extensions(build_, extensions, subject.ini);
    if (!missing && subject.servers && !subject.servers->first_run) record(subject, limits);
    subject.runs_without_preloading =
        !missing && profile_.settings().preloads(subject) &&
        runs_without_preloading(*this, subject, profile_.settings(), limits);
    return missing;
  }

  void try_variants(const Subject& subject, const Outcome& reference, const Run& differing,
                    const Limits& limits, const TakeVariant& take) override {
    run_variants(launcher(), build_, profile_.settings(), subject, reference, differing, limits,
                 take);
    lazy_->build_watch.check();
  }

  std::optional<Doubt> doubt_agreement(const Subject& subject, const Outcome& reference,
                                       const Limits& limits, bool doubts_pins) override {
    return lazy_->build_watch.guard([&] {
      std::optional<Doubt> doubt = doubt_failure(subject, reference, limits);
      if (subject.servers && !does_same_work(subject.servers->first_run.value(), reference))
        doubt = {Reason::FailsOnlyHere,
                 "it does other work with the recorded answers than it did with its servers"};
      return doubt || !doubts_pins ? doubt : doubt_pins(subject, reference, limits);
    });
  }

  // Learns whether the JIT starts, and adopts a fork server if it does what a process does.
  void check(bool wants_fork_server) {
    const Configuration tracing = first_in_mode(profile_.matrix({}), Mode::Tracing).value();
    const Subject probe{std::string(kForkProbe)};
    const Outcome fresh = run(probe, tracing, patiently());
    TargetInfo& about = profile_.info;
    if (fresh.end == End::Unavailable) about.jit_problem = fresh.message;
    if (wants_fork_server && about.jit_problem.empty()) {
      if (const std::string problem = try_fork_server(probe, tracing, fresh); !problem.empty()) {
        build_.launch.forks = false;
        launcher_.reset();
        readiness_.clear();
        about.notes.push_back(fmt::format(
            "each run of {} starts a new process, which is slower: {}", about.path, problem));
      }
    }
    const bool forks = build_.launch.forks;
    about.facts.push_back({"fork_server", forks, "fork server",
                           forks ? "works" : "not used, so each run starts a process"});
  }

 private:
  Launcher& launcher() {
    if (!launcher_) launcher_.emplace(build_.launch);
    return *launcher_;
  }

  Outcome launch(const Subject& subject, const Ini& ini, const RunOptions& options) {
    if (!options.blocks.empty()) launcher().cover(lazy_->map.value().block_breakpoints());
    Outcome outcome = launcher().run(subject, ini, options);
    if (outcome.end == End::Crashed)
      outcome.backtrace = lazy_->backtraces.read(launcher().report(), build_.code_file);
    return outcome;
  }

  Outcome audit(Subject subject, Mode mode, Ini ini, const RunOptions& options) {
    subject.prelude += audit_prelude(ini);
    Outcome outcome = launch(subject, ini, options);
    outcome.audit = read_audit(outcome, subject, mode, info());
    return outcome;
  }

  void record(const Subject& subject, const Limits& limits) {
    Servers& servers = *subject.servers;
    std::random_device chance;
    servers.seed = std::uniform_int_distribution<std::uint64_t>(1)(chance);
    servers.epoch = build_.launch.pins.epoch;
    servers.first_run = run(subject, {}, {.limits = limits, .records = true});
    servers.first_subject = subject.hash(support::stable_hash(info().build_id));
  }

  // Gives a subject the extensions of the user's own php, where it needs them.
  void add_usual_extensions(Subject& subject, const Limits& limits) {
    Subject furnished = subject;
    load_extensions(build_, usual_extensions_that_load(), furnished.ini);
    if (subject.is_test) load_extensions(build_, extensions_for_tests(build_), furnished.ini);
    // A program that does without them keeps a short command.
    const bool needs_them = furnished.ini != subject.ini &&
                            (subject.is_test || info().has_side_effects || subject.servers ||
                             !same_behaviour(run(subject, {}, {.limits = limits}),
                                             run(furnished, {}, {.limits = limits})));
    if (needs_them) subject = std::move(furnished);
  }

  // A php that lies beside another release of its version finds that one's php.ini and extensions.
  const std::vector<std::string>& usual_extensions_that_load() {
    std::call_once(lazy_->has_extensions, [this] {
      std::vector<std::string>& names = lazy_->extensions;
      names = usual_extensions(build_, usual_php_ini());
      Subject probe("<?php ");
      load_extensions(build_, names, probe.ini);
      if (probe.ini.empty()) return;
      const Outcome outcome =
          launcher().run(probe, profile_.settings().for_run(probe, {}), patiently());
      const std::string said = outcome.message + outcome.output + outcome.errors;
      std::erase_if(names, [&](const std::string& name) {
        return contains(said, fmt::format("Unable to load dynamic library '{}'", name));
      });
    });
    return lazy_->extensions;
  }

  const Ini& usual_php_ini() {
    std::call_once(lazy_->has_php_ini, [this] {
      try {
        lazy_->php_ini = read_php_ini(build_, {});
      } catch (const support::Error&) {
        lazy_->php_ini.clear();  // a lone script is run without it
      }
    });
    return lazy_->php_ini;
  }

  // A file is run without php.ini, which may be all that it fails for.
  std::optional<Doubt> doubt_failure(const Subject& subject, const Outcome& reference,
                                     const Limits& limits) {
    if (reference.exit_code == 0 || !subject.place || subject.is_test || subject.is_command ||
        info().has_side_effects || !subject.inherited.empty() || usual_php_ini().empty())
      return std::nullopt;
    Subject as_usual = subject;
    as_usual.inherited = usual_php_ini();
    if (run(as_usual, {}, {.limits = limits}).exit_code == reference.exit_code) return std::nullopt;
    return Doubt{Reason::FailsOnlyHere,
                 "it fails without your php.ini, which it gets as a command after --"};
  }

  // A pinned clock runs at another pace than the real one, which a program may take amiss.
  std::optional<Doubt> doubt_pins(const Subject& subject, const Outcome& reference,
                                  const Limits& limits) {
    if (reference.clock_readings <= build_.idle.clock_readings * subject.requests)
      return std::nullopt;
    const Outcome real = launcher().run(subject, profile_.settings().for_run(subject, {}),
                                        {.limits = limits}, {.seed = build_.launch.pins.seed});
    if (does_same_work(reference, real)) return std::nullopt;
    // An entry of a cache may have expired in the meantime. The run has then asked its servers for
    // things that no recording has, and shows only whether the reference has failed for the clock.
    const auto is_error = [](const Outcome& each) {
      return each.exit_code != 0 || std::ranges::any_of(each.replies, &Reply::is_error);
    };
    if (subject.servers && messages_in(real).size() != messages_in(reference).size() &&
        (!is_error(reference) || is_error(real)))
      return std::nullopt;
    return Doubt{Reason::FailsOnlyHere,
                 "the program does other work with the real clock than with a pinned one"};
  }

  std::string code_id() const override { return lazy_->map->id(); }

  CodePlace locate(Edge edge) const override { return lazy_->map->locate(edge); }
  std::string name_of(Edge edge) const override { return lazy_->map->name_of(edge); }
  std::optional<Edge> edge_named(std::string_view name) const override {
    return lazy_->map->edge_named(name);
  }
  Edge first_of_condition(Edge edge) const override { return lazy_->map->first_of_condition(edge); }
  std::size_t branches_in_function_of(Edge edge) const override {
    return lazy_->map->branches_in_function_of(edge).size();
  }

  std::span<const Piece> pieces() const override { return lazy_->map->pieces(); }
  std::vector<SourceLine> lines_of_blocks() const override { return lazy_->map->lines_of_blocks(); }
  bool has_names() const override { return !lazy_->map->is_stripped(); }
  double share_seen() override {
    const Subject probe{std::string(kForkProbe)};
    Patches with_jit = lazy_->map->entry_breakpoints();
    Patches without = with_jit;
    std::set<Mode> modes;
    for (const Configuration& row : profile_.matrix(probe)) {
      if (!modes.insert(row.mode).second) continue;
      launcher().watch(probe, profile_.settings().for_run(probe, row), patiently(),
                       row.mode < Mode::Tracing ? without : with_jit);
    }
    return lazy_->map->share_known(with_jit, without);
  }
  bool has_opcode(std::string_view name) const override { return lazy_->map->has_opcode(name); }

  Edges edges() const override { return lazy_->map->edges(); }

  Edges watch(std::span<const Edge> among, const Subject& subject,
              const Configuration& configuration, const Limits& limits) override {
    if (among.empty()) return {};
    return lazy_->build_watch.guard([&] {
      // Hundreds of runs in a row watch the same edges.
      if (!std::ranges::equal(among, watched_.first))
        watched_ = {{among.begin(), among.end()}, lazy_->map->breakpoints_on(among)};
      Patches patches = watched_.second;
      launcher().watch(subject, for_experiment(subject, configuration), {.limits = limits},
                       patches);
      return lazy_->map->edges_between(patches, among);
    });
  }

  Outcome run_without(std::span<const Edge> blocked, const Subject& subject,
                      const Configuration& configuration, const Limits& limits) override {
    const Patches patches = lazy_->map->blocking(blocked);
    if (patches.empty()) return {.end = End::Unavailable, .message = "there is no code to patch"};
    Outcome outcome = lazy_->build_watch.guard([&] {
      return launcher().run_patched(subject, for_experiment(subject, configuration),
                                    {.limits = limits}, patches);
    });
    outcome.jit = read_trace_log(outcome.errors);
    outcome.errors = without_trace_log(outcome.errors);
    return outcome;
  }

  // With the log of a usual run, whose server it can then share.
  Ini for_experiment(const Subject& subject, const Configuration& configuration) const {
    Ini ini = profile_.settings().for_run(subject, configuration);
    if (configuration.mode == Mode::Tracing)
      ini["opcache.jit_debug"] = std::to_string(kLogCompiled);
    return ini;
  }

  RunOptions patiently() const { return {.limits = {.timeout = build_.launch.start_up_patience}}; }

  std::string what_is_lacking(Mode mode) const {
    if (!build_.has_opcache) {
      return fmt::format(
          "{} has no opcache; if it is a shared extension in an unusual place, "
          "pass -d zend_extension=/path/to/opcache.so",
          build_.info.name);
    }
    if (mode != Mode::Optimizer && !build_.launch.defaults.contains("opcache.jit")) {
      return fmt::format("{} has opcache, but was built without a JIT", build_.info.name);
    }
    return {};
  }

  // The user's other settings may name files where their program lives, or change what is printed.
  // Their extensions take longer to load than all the rest.
  static Ini for_probe(Ini ini, const Subject& subject) {
    // The probe is always young, as a generated program is. The audit asks about a user's file.
    if (subject.place) ini["opcache.file_update_protection"] = "0";
    std::erase_if(ini, [](const auto& entry) {
      const std::string& name = entry.first;
      return name.starts_with("opcache.preload") || name == "opcache.blacklist_filename" ||
             name == "opcache.restrict_api" || name.starts_with("opcache.file_cache") ||
             (!name.starts_with("opcache.") && name != "zend_extension");
    });
    return ini;
  }

  const Readiness& readiness_of(Mode mode, const Ini& ini, const Subject& subject,
                                const RunOptions& options) {
    const Ini bare = for_probe(ini, subject);
    if (const auto known = readiness_.find(bare); known != readiness_.end()) return known->second;
    std::optional<Readiness> readiness;
    // Many a test has settings of its own, and a second server for each would double their cost. So
    // the test's own server is asked first. It has all those settings, and a prelude if it audits.
    if (subject.is_test && build_.launch.forks && !options.fresh_process) {
      Subject beside = subject.companion({}, "probe.php");
      if (options.audits) beside.prelude = "\n";
      readiness = probe_readiness(mode, ini, std::move(beside));
    }
    if (!readiness || !readiness->problem.empty()) readiness = probe_readiness(mode, bare, {});
    if (readiness_.size() >= kMostReadinessKept) readiness_.clear();
    return readiness_[bare] = std::move(*readiness);
  }

  Readiness probe_readiness(Mode mode, const Ini& ini, Subject probe) {
    probe.script = support::replace_all(kReadinessProbe, "FOLDER",
                                        php_literal(launcher().own_folder().native()));
    probe.files["companion.php"] = kReadinessCompanion;
    const Outcome outcome = launcher().run(probe, ini, patiently());
    Readiness readiness{.compiles_everything = contains(outcome.output, "[compiled]")};
    const std::string start_up =
        support::to_lower(outcome.output.substr(0, outcome.output.find('[')));
    const bool complains = contains(start_up, "opcache") || contains(start_up, "jit");
    if (outcome.end != End::Finished || outcome.exit_code != 0 || complains) {
      readiness.problem =
          fmt::format("{} fails on a trivial program in {} mode ({})", build_.info.name,
                      harness::name_of(mode), describe_failure(outcome));
    } else if (!contains(outcome.output, "[cached]")) {
      readiness.problem =
          fmt::format("opcache stays off in {} with these settings", build_.info.name);
    } else if (mode != Mode::Optimizer && !contains(outcome.output, "[jit on]")) {
      readiness.problem =
          fmt::format("the JIT stays off in {} with these settings", build_.info.name);
    }
    return readiness;
  }

  std::string try_fork_server(const Subject& probe, const Configuration& tracing,
                              const Outcome& fresh) {
    if (!find_preload_library()) return OFFTRACE_PRELOAD_LIBRARY " is not installed";
    if (build_.launch.is_emulated && !find_preload_library(info().processor))
      return fmt::format("offtrace was built without {}-linux-gnu-g++", info().processor);
    build_.launch.forks = build_.launch.preload_library.has_value();
    // A thread-safe php opens a copy of the script's name.
    build_.launch.renames = !info().build.starts_with("ZTS");
    launcher_.reset();
    // The second child must compile the same traces again, or it did not start with an empty JIT.
    for (int count = 0; count < 2; ++count) {
      const Outcome forked = run(probe, tracing, patiently());
      if (!launcher().has_forked()) {
        return "the fork server cannot get into a static build or behind a wrapper script";
      }
      if (!same_behaviour(fresh, forked) || fresh.jit.root_traces != forked.jit.root_traces ||
          fresh.jit.side_traces != forked.jit.side_traces) {
        return "a forked run does not match a fresh one";
      }
    }
    return {};
  }

  Build build_;
  Profile profile_;
  std::shared_ptr<Lazy> lazy_;
  std::optional<Launcher> launcher_;
  std::map<Ini, Readiness> readiness_;
  std::pair<Edges, Patches> watched_;
};

}  // namespace

std::unique_ptr<Target> open(const Options& options) {
  auto lazy = std::make_shared<Lazy>();
  Build build;
  try {
    build = identify(options);
  } catch (const support::Error& error) {
    throw BrokenBinary(error.what());
  }
  for (const auto& [name, value] : options.ini) {
    if (build.has_opcache && name.starts_with("opcache.") &&
        !build.launch.defaults.contains(name)) {
      build.info.notes.push_back(fmt::format("{} has no setting {}", build.info.name, name));
    }
  }
  lazy->build_watch.watch(build.files);
  auto target = std::make_unique<PhpTarget>(build, Profile(build, build.users), lazy);
  // A wrapper must see every run. Without containment a program can leave processes behind, and
  // only the end of its own process group clears them away.
  target->check(options.fork_server && options.wrapper.empty() && options.contained &&
                !build.info.is_web_server);
  return target;
}

}  // namespace offtrace::harness::php
