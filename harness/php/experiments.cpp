#include "harness/php/experiments.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/php/fakes.h"
#include "harness/php/knobs.h"
#include "harness/tuning.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using support::Seconds;

// Parts of names. An experiment that costs a process start is spared a program without them, unless
// it has a place, from which it may include anything.
constexpr std::string_view kReadersOfSettings =
    "ini_,get_cfg_var,extension,function_exists,is_callable,get_defined_,phpversion,zend_version,"
    "opcache_";
constexpr std::string_view kCatchers = "catch,finally,set_exception_handler";
constexpr std::string_view kIncluders = "include,require";
// Chance that the library cannot pin, and all the rest for a php that does not load it.
constexpr std::string_view kUnpinnedChance =
    "getmypid,getpid,getppid,lcg_value,urandom,openssl_random,sodium_,mtime,inode";
constexpr std::string_view kPinnedChance = "rand,shuffle,uniqid,password_hash,date,time";

// The optimizer may remove an object that is never used, and opcache opens a file only once.
std::string without_handle_numbers(std::string text) {
  for (const std::string_view start : {")#", "resource(", "Resource id #"}) {
    std::string rest;
    std::string_view left = text;
    for (std::size_t at = left.find(start); at != std::string_view::npos; at = left.find(start)) {
      rest += left.substr(0, at + start.size());
      left.remove_prefix(
          std::min(left.size(), left.find_first_not_of("0123456789", at + start.size())));
    }
    text = rest.append(left);
  }
  return text;
}

class Experiments {
 public:
  Experiments(Launcher& launcher, const Build& build, const Settings& settings,
              const Subject& subject, const Outcome& reference, const Run& differing,
              const Limits& limits)
      : launcher_(launcher),
        build_(build),
        settings_(settings),
        subject_(subject),
        reference_(reference),
        differing_(differing),
        limits_(limits) {
    limits_.timeout = tuning::kTimeFactor * reference.elapsed + tuning::kTimeToCompile;
  }

  std::vector<Variant> run_all() && {
    own_memory_limit();
    if (build_.info.has_side_effects) {
      all_in_one();
    } else {
      chance();
      shifted_pins();
      for (const int step : kFakeSteps) {
        if (!fakes(subject_, reference_ini(), step)) break;
      }
      settings();
      stack_size();
      rewritten_includes();
      compile_time_warnings();
    }
    handle_numbers();
    return std::move(variants_);
  }

 private:
  // The oracle cannot test for headroom under a limit that is not its own.
  void own_memory_limit() {
    const Outcome& outcome = differing_.outcome;
    if (outcome.end == End::MemoryLimit &&
        (names("memory_limit") || settings_.common(subject_).contains("memory_limit")))
      variants_.push_back({{Reason::LimitExceeded, outcome.message, outcome.line}});
  }

  // Where each run has side effects, one has to do for the fakes and the settings.
  void all_in_one() {
    if (reference_.random_draws > build_.idle.random_draws ||
        (!is_pinned() && names(kPinnedChance))) {
      variants_.push_back(
          {{Reason::Nondeterministic,
            "the program uses chance or the time, which only containment can pin"}});
      return;
    }
    auto [subject, ini] = with_nothing_compiled();
    fakes(std::move(subject), std::move(ini), kFakeSteps.front(), asks_about_opcache());
  }

  void chance() {
    if (!names(kUnpinnedChance) && (is_pinned() || !names(kPinnedChance))) return;
    Seconds spent{};
    for (int count = 0; count < tuning::kRunsForChance && spent < tuning::kTimeForChance; ++count) {
      Outcome again = run(subject_, reference_ini());
      spent += again.elapsed;
      add({Reason::Nondeterministic, "two runs in the interpreter differ"}, std::move(again));
    }
  }

  // Pins hold only while both runs read and draw in step. Opcache reads the clock for itself.
  void shifted_pins() {
    const auto run_with = [&](protocol::Pins pins) {
      return launcher_.run(subject_, reference_ini(), {.limits = limits_}, pins);
    };
    const protocol::Pins pins = build_.launch.pins;
    const std::int64_t ahead =
        static_cast<std::int64_t>(differing_.outcome.clock_readings - reference_.clock_readings) *
        pins.tick;
    if (ahead != 0 && reference_.clock_readings > build_.idle.clock_readings) {
      const Doubt doubt = {Reason::Nondeterministic, "only what depends on the clock differs"};
      add(doubt, run_with({pins.epoch + ahead, pins.tick, pins.seed}));
      add(doubt, run_with({pins.epoch, pins.tick + std::abs(ahead), pins.seed}));
    }
  }

  // Returns whether the program called a fake. If not, `otherwise` is the doubt.
  bool fakes(Subject subject, Ini ini, int step, std::optional<Doubt> otherwise = std::nullopt) {
    subject.prelude +=
        fake_functions(ini, step, /*with_timers=*/!is_pinned() && !build_.info.has_side_effects);
    Outcome outcome = run(subject, ini);
    const std::optional<Doubt> called = take_fake_calls(outcome);
    if (called || otherwise) add(called ? *called : *otherwise, std::move(outcome));
    return called.has_value();
  }

  // With the suspect's settings in place and nothing compiled, only a program that looks can tell.
  void settings() {
    if (!may_use(kReadersOfSettings)) return;
    const auto [subject, ini] = with_nothing_compiled();
    add(asks_about_opcache(), run(subject, ini));
  }

  // Since PHP 8.3 a stack overflow can be caught, and it comes at another depth in compiled code.
  void stack_size() {
    if (!may_use(kCatchers)) return;
    Ini ini = reference_ini();
    ini["zend.max_allowed_stack_size"] = "6M";
    add({Reason::LimitExceeded, "the output depends on the size of the stack"}, run(subject_, ini));
  }

  void rewritten_includes() {
    if (reference_.rewritten.empty()) return;
    const auto [subject, ini] = without_caching(reference_.rewritten);
    const Outcome uncached = run(subject, ini);
    if (same_behaviour(reference_, uncached))
      variants_.push_back({{Reason::InspectsEngine,
                            "the program includes a file that it has changed, and opcache keeps "
                            "the first version"}});
  }

  // The setting also silences the optimizer's own warnings, which are bugs. So this asks about a
  // run in which opcache only caches.
  void compile_time_warnings() {
    if (subject_.requests == 1 && subject_.web_requests.size() <= 1 && !may_use(kIncluders)) return;
    Ini ini = settings_.for_run(subject_, differing_.configuration);
    ini[kLevel] = "0";
    ini[kJit] = "disable";
    Outcome cached = run(subject_, ini);
    ini[kRecordWarnings] = "1";
    if (same_behaviour(reference_, cached) || !same_behaviour(reference_, run(subject_, ini)))
      return;
    add({Reason::InspectsEngine,
         fmt::format("a file warns as it is compiled, which opcache does only once; add -d {}=1",
                     kRecordWarnings)},
        std::move(cached));
  }

  void handle_numbers() {
    Outcome renumbered = reference_;
    renumbered.output = without_handle_numbers(reference_.output);
    if (!variants_.empty() ||
        renumbered.output == without_handle_numbers(differing_.outcome.output))
      add({Reason::InspectsEngine, "only the numbers of objects or resources differ"},
          std::move(renumbered));
  }

  static Doubt asks_about_opcache() {
    return {Reason::InspectsEngine,
            "only what the program learns of opcache and its settings differs"};
  }

  // The suspect's run, in which opcache passes over these paths.
  std::pair<Subject, Ini> without_caching(std::vector<std::string> paths) const {
    Subject subject = subject_;
    subject.uncached = std::move(paths);
    return {subject, settings_.for_run(subject_, differing_.configuration)};
  }

  std::pair<Subject, Ini> with_nothing_compiled() const {
    auto result = without_caching({"/"});
    Ini& ini = result.second;
    if (ini.contains("opcache.preload")) {  // which heeds no blacklist
      ini["opcache.optimization_level"] = "0";
      ini["opcache.jit"] = "disable";
    }
    return result;
  }

  bool is_pinned() const { return build_.launch.preload_library.has_value(); }
  bool names(std::string_view parts) const {
    return std::ranges::any_of(support::split(parts, ','), [&](std::string_view part) {
      return support::contains(lower_source_, part);
    });
  }
  bool may_use(std::string_view parts) const { return subject_.place || names(parts); }

  Ini reference_ini() const { return settings_.for_run(subject_, {}); }
  Outcome run(const Subject& subject, const Ini& ini) {
    return launcher_.run(subject, ini, {.limits = limits_});
  }
  void add(Doubt doubt, Outcome outcome) {
    if (!same_behaviour(reference_, outcome))
      variants_.push_back({std::move(doubt), std::move(outcome)});
  }

  Launcher& launcher_;
  const Build& build_;
  const Settings& settings_;
  const Subject& subject_;
  const Outcome& reference_;
  const Run& differing_;
  Limits limits_;
  const std::string lower_source_ = support::to_lower(subject_.script);
  std::vector<Variant> variants_;
};

}  // namespace

std::vector<Variant> run_variants(Launcher& launcher, const Build& build, const Settings& settings,
                                  const Subject& subject, const Outcome& reference,
                                  const Run& differing, const Limits& limits) {
  return Experiments(launcher, build, settings, subject, reference, differing, limits).run_all();
}

}  // namespace offtrace::harness::php
