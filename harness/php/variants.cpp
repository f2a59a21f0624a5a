#include "harness/php/variants.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/evidence.h"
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

class Variants {
 public:
  Variants(Launcher& launcher, const Build& build, const Settings& settings, const Subject& subject,
           const Outcome& reference, const Run& differing, const Limits& limits,
           const TakeVariant& take)
      : launcher_(launcher),
        build_(build),
        settings_(settings),
        subject_(subject),
        reference_(reference),
        differing_(differing),
        limits_(limits),
        take_(take) {
    limits_.timeout =
        tuning::kTimeFactor * reference.elapsed + tuning::kTimeToCompile + tuning::kTimeToStart;
  }

  // Those that most often explain all come first, since the rest are then not run.
  void run_all() {
    using Step = void (Variants::*)();
    const std::vector<Step> steps =
        build_.info.has_side_effects
            ? std::vector<Step>{&Variants::own_memory_limit, &Variants::handle_numbers,
                                &Variants::all_in_one}
            : std::vector<Step>{&Variants::own_memory_limit,
                                &Variants::handle_numbers,
                                &Variants::fakes,
                                &Variants::shifted_pins,
                                &Variants::chance,
                                &Variants::compile_time_warnings,
                                &Variants::settings,
                                &Variants::preloading,
                                &Variants::stack_size,
                                &Variants::rewritten_includes};
    for (const Step step : steps) {
      if (is_wanted_) (this->*step)();
    }
  }

 private:
  // The oracle cannot test for headroom under a limit that is not its own.
  void own_memory_limit() {
    const Outcome& outcome = differing_.outcome;
    if (outcome.end == End::MemoryLimit &&
        (names("memory_limit") || settings_.common(subject_).contains("memory_limit")))
      offer({{Reason::LimitExceeded, outcome.message, outcome.line}});
  }

  // Where each run has side effects, one has to do for the fakes and the settings.
  void all_in_one() {
    if (!is_pinned() && names(kPinnedChance))
      return offer({{Reason::Nondeterministic,
                     "the program uses chance or the time, which cannot be pinned in this php"}});
    run_with_fakes(with_nothing_compiled(), 1, asks_about_opcache());
  }

  void chance() {
    if (!names(kUnpinnedChance) && (is_pinned() || !names(kPinnedChance))) return;
    Seconds spent{};
    for (int count = 0;
         is_wanted_ && count < tuning::kRunsForChance && spent < tuning::kTimeForChance; ++count) {
      Outcome again = run(subject_, reference_ini());
      spent += again.elapsed;
      add({Reason::Nondeterministic, "two runs in the interpreter differ"}, std::move(again),
          "varies between runs in the interpreter");
    }
  }

  // Pins hold only while both runs read and wait in step. One that polls for a slower child does
  // not.
  void shifted_pins() {
    const protocol::Pins pins = build_.launch.pins;
    const std::int64_t ahead = differing_.outcome.clock_moved - reference_.clock_moved;
    if (ahead == 0 || reference_.clock_readings <= build_.idle.clock_readings) return;
    const std::int64_t spread =
        std::abs(ahead) / static_cast<std::int64_t>(reference_.clock_readings);
    // The odd ticks keep a length of time from coming out as another did before.
    for (const protocol::Pins& shifted :
         {protocol::Pins{pins.epoch + ahead, pins.tick + spread + 1'013, pins.seed},
          {pins.epoch, pins.tick + std::abs(ahead) + 1'019, pins.seed}}) {
      if (!is_wanted_) return;
      add({Reason::Nondeterministic, "only what depends on the clock differs"},
          launcher_.run(subject_, reference_ini(), {.limits = limits_}, shifted),
          "depends on the clock");
    }
  }

  void fakes() {
    if (subject_.fakes != 0) return;
    for (unsigned number = 1; number <= kFakeValues.size(); ++number) {
      if (!is_wanted_ || !run_with_fakes(reference_ini(), number)) return;
    }
  }

  // Returns whether the program called a fake. If not, `otherwise` is the doubt.
  bool run_with_fakes(const Ini& ini, unsigned number,
                      const std::optional<Doubt>& otherwise = std::nullopt) {
    Subject subject = subject_;
    subject.fakes = number;
    Outcome outcome = run(subject, ini);
    std::optional<Variant> variant = variant_for(outcome.notes, kFakeValues.at(number - 1));
    if (!variant) {
      if (otherwise) add(*otherwise, std::move(outcome));
      return false;
    }
    // A run that ends otherwise has not done the same work.
    if (outcome.end != reference_.end || outcome.exit_code != reference_.exit_code)
      variant->excuse.clear();
    variant->outcome = std::move(outcome);
    if (!variant->excuse.empty()) variant->pinned = std::move(subject);
    offer(std::move(*variant));
    return true;
  }

  // With the suspect's settings in place and nothing compiled, only a program that looks can tell.
  void settings() {
    if (!may_use(kReadersOfSettings)) return;
    add(asks_about_opcache(), run(subject_, with_nothing_compiled()));
  }

  // A program may notice that its classes are there already, with nothing wrong in them.
  void preloading() {
    if (!subject_.runs_without_preloading) return;
    const Subject loading = with_preloads_required(subject_, settings_);
    add({Reason::InspectsEngine,
         "the program behaves otherwise once the preloaded files are loaded"},
        run(loading, settings_.for_run(loading, {})));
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
    // Those files may be what is miscompiled, so both runs have opcache only cache.
    Subject sparing = subject_;
    sparing.uncached = reference_.rewritten;
    const Ini ini = only_caching();
    Outcome cached = run(subject_, ini);
    if (!same_behaviour(reference_, cached) && !same_behaviour(cached, run(sparing, ini)))
      add({Reason::InspectsEngine,
           "the program includes a file that it has changed, and opcache keeps the first version"},
          std::move(cached));
  }

  // The setting also silences the optimizer's own warnings, which are bugs. So this asks about a
  // run in which opcache only caches.
  void compile_time_warnings() {
    if (subject_.requests == 1 && subject_.web_requests.size() <= 1 && !may_use(kIncluders)) return;
    Ini ini = only_caching();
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
    const std::vector<std::string_view> ours = handle_numbers_in(reference_.output);
    const std::vector<std::string_view> theirs = handle_numbers_in(differing_.outcome.output);
    if (ours.size() != theirs.size() || ours == theirs) return;
    Outcome renumbered = reference_;
    for (const std::string_view number : ours) {
      const auto digits = renumbered.output.begin() + (number.data() - reference_.output.data());
      std::fill_n(digits, number.size(), '0');
    }
    add({Reason::InspectsEngine, "only the numbers of objects or resources differ"},
        std::move(renumbered));
  }

  static Doubt asks_about_opcache() {
    return {Reason::InspectsEngine,
            "only what the program learns of opcache and its settings differs"};
  }

  // The suspect's settings, with no more preloading than the reference has.
  Ini suspects_ini() const {
    Ini ini = settings_.for_run(subject_, differing_.configuration);
    // This stops a child's own preloading too, unless the reference's child has died without it.
    const bool child_can_do_without =
        reference_.has_children && reference_.fatal_errors.empty() && !settings_.preloads(subject_);
    if (subject_.runs_without_preloading || child_can_do_without) ini["opcache.preload"] = "";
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
  void offer(Variant variant) { is_wanted_ = is_wanted_ && take_(std::move(variant)); }
  void add(Doubt doubt, Outcome outcome, std::string excuse = {}) {
    if (same_behaviour(reference_, outcome)) return;
    // What the experiment was about is then not why the run differs.
    if (outcome.end != reference_.end) {
      doubt = doubt_about(outcome);
      doubt.detail = "in a run that compiles nothing, " + doubt.detail;
      excuse.clear();
    }
    offer({std::move(doubt), std::move(outcome), std::move(excuse)});
  }

  Launcher& launcher_;
  const Build& build_;
  const Settings& settings_;
  const Subject& subject_;
  const Outcome& reference_;
  const Run& differing_;
  Limits limits_;
  const TakeVariant& take_;
  const std::string lower_source_ = support::to_lower(subject_.script);
  bool is_wanted_ = true;
};

}  // namespace

void run_variants(Launcher& launcher, const Build& build, const Settings& settings,
                  const Subject& subject, const Outcome& reference, const Run& differing,
                  const Limits& limits, const TakeVariant& take) {
  Variants(launcher, build, settings, subject, reference, differing, limits, take).run_all();
}

}  // namespace offtrace::harness::php
