#include "harness/php/variants.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/evidence.h"
#include "harness/php/ini_value.h"
#include "harness/php/knobs.h"
#include "harness/php/launch/fakes.h"
#include "harness/php/preloading.h"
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
    "getmypid,getpid,getppid,lcg_value,urandom,openssl_,sodium_,inode";
constexpr std::string_view kPinnedChance = "rand,shuffle,uniqid,password_hash,date,time";

// Earlier versions unset the error handler while opcache compiles a file.
constexpr int kHandlesCompileTimeWarnings = 80500;

// The optimizer may remove an object that is never used, and opcache opens a file only once.
std::vector<std::string_view> handle_numbers_in(std::string_view text) {
  std::vector<std::string_view> numbers;
  for (const std::string_view start : {")#", "resource(", "Resource id #"}) {
    for (std::size_t at = text.find(start); at != std::string::npos;
         at = text.find(start, at + 1)) {
      const std::string_view rest = text.substr(at + start.size());
      const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789"));
      if (!number.empty()) numbers.push_back(number);
    }
  }
  return numbers;
}

struct Variants {
  Launcher& launcher;
  const Build& build;
  const Settings& settings;
  const Subject& subject;
  const Outcome& reference;
  const Run& differing;
  Limits limits;
  const TakeVariant& take;
  const std::string lower_source = support::to_lower(subject.script);
  bool is_wanted = true;

  // Those that most often explain all come first, since the rest are then not run.
  void run_all() {
    using Step = void (Variants::*)();
    const std::vector<Step> steps =
        build.info.has_side_effects
            ? std::vector<Step>{&Variants::own_memory_limit, &Variants::handle_numbers,
                                &Variants::all_in_one}
            : std::vector<Step>{&Variants::own_memory_limit,
                                &Variants::handle_numbers,
                                &Variants::fakes,
                                &Variants::shifted_pins,
                                &Variants::chance,
                                &Variants::compile_time_warnings,
                                &Variants::opcache_settings,
                                &Variants::preloading,
                                &Variants::stack_size,
                                &Variants::rewritten_includes};
    for (const Step step : steps) {
      if (is_wanted) (this->*step)();
    }
  }

  // The oracle cannot test for headroom under a limit that is not its own.
  void own_memory_limit() {
    const Outcome& outcome = differing.outcome;
    if (outcome.end == End::MemoryLimit &&
        (names("memory_limit") || settings.common(subject).contains("memory_limit")))
      offer({{Reason::LimitExceeded, outcome.message, outcome.line}});
  }

  // Where each run has side effects, one has to do for the fakes and the settings.
  void all_in_one() {
    if (!is_pinned() && names(kPinnedChance))
      return offer({{Reason::Nondeterministic,
                     "the program uses chance or the time, which cannot be pinned in this php"}});
    run_with_fakes(with_nothing_compiled(), Fakes::Rising, asks_about_opcache());
  }

  void chance() {
    if (!names(kUnpinnedChance) && (is_pinned() || !names(kPinnedChance))) return;
    Seconds spent{};
    for (int count = 0;
         is_wanted && count < tuning::kRunsForChance && spent < tuning::kTimeForChance; ++count) {
      Outcome again = run(subject, reference_ini());
      spent += again.elapsed;
      add({Reason::Nondeterministic, "two runs in the interpreter differ"}, std::move(again),
          "varies between runs in the interpreter");
    }
  }

  // Pins hold only while both runs read and wait in step. One that polls for a slower child does
  // not.
  void shifted_pins() {
    const protocol::Pins pins = build.launch.pins;
    const std::int64_t ahead = differing.outcome.clock_moved - reference.clock_moved;
    if (ahead == 0 || reference.clock_readings <= build.idle.clock_readings) return;
    const std::int64_t spread =
        std::abs(ahead) / static_cast<std::int64_t>(reference.clock_readings);
    // The odd ticks keep a length of time from coming out as another did before.
    for (const protocol::Pins& shifted :
         {protocol::Pins{pins.epoch + ahead, pins.tick + spread + 1'013, pins.seed},
          {pins.epoch, pins.tick + std::abs(ahead) + 1'019, pins.seed}}) {
      if (!is_wanted) return;
      add({Reason::Nondeterministic, "only what depends on the clock differs"},
          launcher.run(subject, reference_ini(), {.limits = limits}, shifted),
          "depends on the clock");
    }
  }

  void fakes() {
    if (subject.fakes != Fakes::None) return;
    for (const Fakes each : {Fakes::Rising, Fakes::Steady, Fakes::Falling}) {
      if (!is_wanted || !run_with_fakes(reference_ini(), each)) return;
    }
  }

  // Returns whether the program called a fake. If not, `otherwise` is the doubt.
  bool run_with_fakes(const Ini& ini, Fakes fakes,
                      const std::optional<Doubt>& otherwise = std::nullopt) {
    Subject faked = subject;
    faked.fakes = fakes;
    Outcome outcome = run(faked, ini);
    std::optional<Variant> variant = variant_for(outcome.notes, fakes);
    if (!variant) {
      if (otherwise) add(*otherwise, std::move(outcome));
      return false;
    }
    // A run that ends otherwise has not done the same work.
    if (outcome.end != reference.end || outcome.exit_code != reference.exit_code)
      variant->excuse.clear();
    variant->outcome = std::move(outcome);
    if (!variant->excuse.empty()) variant->pinned = std::move(faked);
    offer(std::move(*variant));
    return true;
  }

  // With the suspect's settings in place and nothing compiled, only a program that looks can tell.
  void opcache_settings() {
    if (!may_use(kReadersOfSettings)) return;
    add(asks_about_opcache(), run(subject, with_nothing_compiled()));
  }

  // A program may notice that its classes are there already, with nothing wrong in them.
  void preloading() {
    if (!subject.runs_without_preloading) return;
    const Subject loading = with_preloads_required(subject, settings);
    add({Reason::InspectsEngine,
         "the program behaves otherwise once the preloaded files are loaded"},
        run(loading, settings.for_run(loading, {})));
  }

  // Since PHP 8.3 a stack overflow can be caught, and it comes at another depth in compiled code.
  void stack_size() {
    if (!may_use(kCatchers)) return;
    Ini ini = reference_ini();
    ini["zend.max_allowed_stack_size"] = "6M";
    add({Reason::LimitExceeded, "the output depends on the size of the stack"}, run(subject, ini));
  }

  void rewritten_includes() {
    if (reference.rewritten.empty()) return;
    // Those files may be what is miscompiled, so both runs have opcache only cache.
    Subject sparing = subject;
    sparing.uncached = reference.rewritten;
    const Ini ini = only_caching();
    Outcome cached = run(subject, ini);
    if (!same_behaviour(reference, cached) && !same_behaviour(cached, run(sparing, ini)))
      add({Reason::InspectsEngine,
           "the program includes a file that it has changed, and opcache keeps the first version"},
          std::move(cached));
  }

  // The setting also silences the optimizer's own warnings, which are bugs. So this asks about a
  // run in which opcache only caches.
  void compile_time_warnings() {
    if (subject.requests == 1 && subject.web_requests.size() <= 1 && !may_use(kIncluders)) return;
    Ini ini = only_caching();
    Outcome cached = run(subject, ini);
    ini[kRecordWarnings] = "1";
    if (same_behaviour(reference, cached)) return;
    if (same_behaviour(reference, run(subject, ini))) {
      add({Reason::InspectsEngine,
           fmt::format("a file warns as it is compiled, which opcache does only once; add -d {}=1",
                       kRecordWarnings)},
          std::move(cached));
    } else if (build.info.version_id < kHandlesCompileTimeWarnings &&
               needs_handler_to_differ(ini)) {
      add({Reason::InspectsEngine,
           "a file warns as it is compiled, which opcache keeps from the error handler before "
           "PHP 8.5; mend that warning"},
          std::move(cached));
    }
  }

  // Whether these settings make no difference once set_error_handler() does nothing.
  bool needs_handler_to_differ(const Ini& ini) {
    Subject deaf = subject;
    deaf.prelude +=
        "if (!function_exists('set_error_handler')) { function set_error_handler(...$any) {} }\n";
    const auto run_deaf = [&](Ini given) {
      const std::string users = from_ini_value(given["disable_functions"]);
      given["disable_functions"] = users + (users.empty() ? "" : ",") + "set_error_handler";
      return run(deaf, given);
    };
    return same_behaviour(run_deaf(reference_ini()), run_deaf(ini));
  }

  void handle_numbers() {
    const std::vector<std::string_view> ours = handle_numbers_in(reference.output);
    const std::vector<std::string_view> theirs = handle_numbers_in(differing.outcome.output);
    if (ours.size() != theirs.size() || ours == theirs) return;
    Outcome renumbered = reference;
    for (const std::string_view number : ours) {
      const auto digits = renumbered.output.begin() + (number.data() - reference.output.data());
      std::fill_n(digits, number.size(), '0');
    }
    add({Reason::InspectsEngine, "only the numbers of objects or resources differ"},
        std::move(renumbered));
  }

  static Doubt asks_about_opcache() {
    return {Reason::InspectsEngine, "it differs once opcache is on, even with nothing compiled"};
  }

  // The suspect's settings, with no more preloading than the reference has.
  Ini suspects_ini() const {
    Ini ini = settings.for_run(subject, differing.configuration);
    // This stops a child's own preloading too, unless the reference's child has died without it.
    const bool child_can_do_without =
        reference.has_children && reference.fatal_errors.empty() && !settings.preloads(subject);
    if (subject.runs_without_preloading || child_can_do_without) ini["opcache.preload"] = "";
    return ini;
  }

  Ini only_caching() const {
    Ini ini = suspects_ini();
    ini[kLevel] = "0";
    ini[kJit] = "disable";
    return ini;
  }

  Ini with_nothing_compiled() const {
    Ini ini = suspects_ini();
    // Preloading heeds no limit on size.
    if (ini.contains("opcache.preload") && !ini["opcache.preload"].empty()) ini = only_caching();
    // Unlike a blacklist, this also keeps out what is in a phar.
    ini["opcache.max_file_size"] = "1";
    return ini;
  }

  bool is_pinned() const { return build.launch.preload_library.has_value(); }
  bool names(std::string_view parts) const {
    return std::ranges::any_of(support::split(parts, ','), [&](std::string_view part) {
      return support::contains(lower_source, part);
    });
  }
  bool may_use(std::string_view parts) const { return subject.place || names(parts); }

  Ini reference_ini() const { return settings.for_run(subject, {}); }
  Outcome run(const Subject& variant, const Ini& ini) {
    return launcher.run(variant, ini, {.limits = limits});
  }
  void offer(Variant variant) { is_wanted = is_wanted && take(std::move(variant)); }
  void add(Doubt doubt, Outcome outcome, std::string excuse = {}) {
    if (same_behaviour(reference, outcome)) return;
    // What the experiment was about is then not why the run differs.
    if (outcome.end != reference.end) {
      doubt = doubt_about(outcome);
      doubt.detail = "in a run that compiles nothing, " + doubt.detail;
      excuse.clear();
    }
    offer({std::move(doubt), std::move(outcome), std::move(excuse)});
  }
};

}  // namespace

void run_variants(Launcher& launcher, const Build& build, const Settings& settings,
                  const Subject& subject, const Outcome& reference, const Run& differing,
                  const Limits& limits, const TakeVariant& take) {
  Limits longer = limits;
  longer.timeout =
      tuning::kTimeFactor * reference.elapsed + tuning::kTimeToCompile + tuning::kTimeToStart;
  Variants{launcher, build, settings, subject, reference, differing, longer, take}.run_all();
}

}  // namespace offtrace::harness::php
