#include "harness/php/experiments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "harness/php/function_list.h"
#include "harness/php/messages.h"
#include "harness/tuning.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using support::Seconds;

constexpr std::string_view kChance =
    "rand,mt_rand,shuffle,str_shuffle,array_rand,random_int,random_bytes,lcg_value,uniqid,"
    "getmypid,posix_getpid,posix_getppid,openssl_random_pseudo_bytes,password_hash";
// Classes and variables cannot be taken away, so their names alone call for a closer look.
constexpr std::string_view kChanceByName =
    "randomizer,mt19937,pcgoneseq128xslrr64,xoshiro256starstar,secure,"
    "datetime,datetimeimmutable,request_time,request_time_float";
constexpr std::string_view kTimers = "time,microtime,hrtime";
constexpr std::string_view kOtherClocks =
    "date,gmdate,idate,getdate,localtime,gettimeofday,date_create,date_create_immutable,"
    "getrusage,posix_times,sys_getloadavg";
constexpr std::string_view kInspectors =
    "memory_get_usage,memory_get_peak_usage,debug_zval_dump,gc_status,gc_mem_caches,phpinfo,"
    "opcache_get_status,opcache_get_configuration,opcache_is_script_cached,opcache_compile_file,"
    "opcache_invalidate,opcache_reset";

constexpr std::string_view kReadersOfSettings =
    "ini_get,ini_get_all,ini_set,ini_alter,get_cfg_var,extension_loaded,get_loaded_extensions,"
    "function_exists,is_callable,get_defined_functions,get_extension_funcs,phpversion,zend_version";

// Timers that advance by {0} seconds at each reading.
constexpr std::string_view kFakeTimers = R"(<?php
function offtrace_now(): float {{ static $now = 1e9; return $now += {0}; }}
function time() {{ return (int) offtrace_now(); }}
function microtime($as_float = false) {{ return $as_float ? offtrace_now() : "0.5 " . time(); }}
function hrtime($as_number = false) {{ return $as_number ? time() * 1000000000 : [time(), 0]; }}
)";

// These pass on memcmp's result, whose size may depend on where in memory the strings lie.
constexpr std::string_view kComparers = "strcmp,strncmp,substr_compare";
// The same functions, with results of the size {0}.
constexpr std::string_view kFakeComparers = R"(<?php
function strcmp($string1, $string2) {{ return {0} * ("x$string1" <=> "x$string2"); }}
function strncmp($string1, $string2, $length) {{
  return strcmp(substr($string1, 0, $length), substr($string2, 0, $length));
}}
function substr_compare($haystack, $needle, $offset, $length = null, $case_insensitive = false) {{
  $parts = [substr($haystack, $offset, $length), substr($needle, 0, $length)];
  return $case_insensitive ? strcasecmp(...$parts) : strcmp(...$parts);
}}
)";

std::unordered_set<std::string_view> words_in(std::string_view text) {
  const auto is_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  std::unordered_set<std::string_view> words;
  for (const auto* start = text.begin(); start != text.end();) {
    const auto* end = std::find_if_not(start, text.end(), is_letter);
    words.emplace(start, end - start);
    start = std::find_if(end, text.end(), is_letter);
  }
  return words;
}

// var_dump() shows "object(Point)#3", and the optimizer may remove an object that is never used.
std::string without_object_numbers(std::string_view output) {
  std::string rest;
  for (std::size_t at = output.find(")#"); at != std::string_view::npos; at = output.find(")#")) {
    rest += output.substr(0, at + 2);
    output.remove_prefix(std::min(output.size(), output.find_first_not_of("0123456789", at + 2)));
  }
  return rest.append(output);
}

class Experiments {
 public:
  Experiments(Launcher& launcher, const Settings& settings, const Subject& subject,
              const Outcome& reference, const Run* differing, const Limits& limits)
      : launcher_(launcher),
        settings_(settings),
        subject_(subject),
        reference_(reference),
        differing_(differing),
        limits_(limits) {
    limits_.timeout = 5 * reference.elapsed + Seconds(1);
  }

  std::optional<Doubt> chance() {
    std::string source = "the program uses " + std::string(first_named(kChanceByName));
    std::uint32_t line = 0;
    if (!is_named(kChanceByName)) {
      if (!worth_trying(kChance)) return std::nullopt;
      const std::optional<Diagnostic> call = needs(kChance);
      if (!call) return std::nullopt;
      source = call->text;
      line = call->line;
    }
    // It may be seeded, or make no difference. Only a seed excuses a program too slow to tell.
    const Doubt doubt{Reason::Nondeterministic, source, line};
    Seconds spent{};
    for (int count = 0; count < tuning::kRunsForChance; ++count) {
      if (spent > tuning::kTimeForChance)
        return is_named("srand,mt_srand") ? std::nullopt : std::optional(doubt);
      const Outcome again = run(reference_ini());
      if (!same_behaviour(reference_, again)) return doubt;
      spent += again.elapsed;
    }
    return std::nullopt;
  }

  std::optional<Doubt> calls(std::string_view functions, Reason reason) {
    if (!worth_trying(functions)) return std::nullopt;
    const std::optional<Diagnostic> call = needs(functions);
    if (!call) return std::nullopt;
    return Doubt{reason, call->text, call->line};
  }

  // "Did that take under 10 ms?" has a steady answer in each mode, so repeating cannot expose it.
  std::optional<Doubt> timers() {
    std::optional<Doubt> doubt = calls(kTimers, Reason::Nondeterministic);
    return doubt && notices_fakes(kTimers, kFakeTimers, {0, 100'003}) ? doubt : std::nullopt;
  }

  // The optimizer compares its own copies of constant strings, and may get another size.
  std::optional<Doubt> comparers() {
    if (!is_named(kComparers) || !notices_fakes(kComparers, kFakeComparers, {1, 100'003}))
      return std::nullopt;
    return Doubt{Reason::Nondeterministic,
                 fmt::format("the output depends on more than the sign of what {}() returns",
                             first_named(kComparers))};
  }

  // With the suspect's settings in place but opcache off, only a program that looks can tell.
  std::optional<Doubt> settings() {
    // A shared opcache is not loaded in the reference, so its functions cannot be taken away.
    const bool names_opcache =
        support::contains(lower_source_, "opcache_") || is_named("reflectionextension");
    const std::optional<Diagnostic> call =
        names_opcache ? Diagnostic{"the program asks about opcache"} : needs(kReadersOfSettings);
    if (!call) return std::nullopt;
    Ini ini = settings_.for_run(subject_, differing_->configuration);
    ini["opcache.enable"] = "0";
    if (same_behaviour(reference_, run(ini))) return std::nullopt;
    return Doubt{Reason::InspectsEngine, call->text + ", and the answer differs between modes",
                 call->line};
  }

  // Since PHP 8.3 a stack overflow can be caught, and it comes at another depth in compiled code.
  std::optional<Doubt> stack_size() {
    if (!is_named("catch,finally,set_exception_handler")) return std::nullopt;
    Ini ini = reference_ini();
    ini["zend.max_allowed_stack_size"] = "6M";
    if (same_behaviour(reference_, run(ini))) return std::nullopt;
    return Doubt{Reason::LimitExceeded, "the output depends on the size of the stack"};
  }

  std::optional<Doubt> object_numbers() const {
    const Outcome& outcome = differing_->outcome;
    if (outcome.end != End::Finished || outcome.exit_code != reference_.exit_code ||
        without_object_numbers(outcome.output) != without_object_numbers(reference_.output)) {
      return std::nullopt;
    }
    return Doubt{Reason::InspectsEngine, "only the numbers of objects differ"};
  }

  // The oracle cannot test for headroom under a limit that is not its own.
  std::optional<Doubt> own_memory_limit() const {
    if (differing_->outcome.end != End::MemoryLimit ||
        (!is_named("memory_limit") && !settings_.common(subject_).contains("memory_limit"))) {
      return std::nullopt;
    }
    return Doubt{Reason::LimitExceeded, differing_->outcome.message, differing_->outcome.line};
  }

 private:
  std::string_view first_named(std::string_view list) const {
    for (const std::string_view name : support::split(list, ',')) {
      if (words_.contains(name)) return name;
    }
    return {};
  }
  bool is_named(std::string_view list) const { return !first_named(list).empty(); }
  // When all runs agree, nothing is going to be reported, and computed calls may pass unseen.
  bool worth_trying(std::string_view list) const { return differing_ != nullptr || is_named(list); }

  Ini reference_ini() const { return settings_.for_run(subject_, {}); }
  Outcome run(const Ini& ini) { return launcher_.run(subject_, ini, {.limits = limits_}); }

  // Whether the program behaves otherwise when `fakes`, with any of `values`, define the functions.
  bool notices_fakes(std::string_view functions, std::string_view fakes,
                     std::initializer_list<int> values) {
    Ini ini = reference_ini();
    disable_functions(ini, functions);
    ini["auto_prepend_file"] = "fakes.php";
    Subject with_fakes = subject_.with_script(subject_.script);
    return std::ranges::any_of(values, [&](int value) {
      with_fakes.files["fakes.php"] = fmt::format(fmt::runtime(fakes), value);
      return !same_behaviour(reference_, launcher_.run(with_fakes, ini, {.limits = limits_}));
    });
  }

  // Says which of these functions the program calls, if it behaves otherwise without them.
  std::optional<Diagnostic> needs(std::string_view functions) {
    Ini ini = reference_ini();
    disable_functions(ini, functions);
    const Outcome outcome = run(ini);
    if (same_behaviour(reference_, outcome)) return std::nullopt;
    Diagnostic call = undefined_function_in(outcome.output);
    if (!is_listed(functions, call.text)) call = {std::string(first_named(functions))};
    // The program hid the error, or is unsteady for some other cause that repeating will show.
    if (call.text.empty() && !same_behaviour(reference_, run(reference_ini()))) return std::nullopt;
    call.text = call.text.empty() ? fmt::format("the program calls one of {}", functions)
                                  : fmt::format("the program calls {}()", call.text);
    return call;
  }

  Launcher& launcher_;
  const Settings& settings_;
  const Subject& subject_;
  const Outcome& reference_;
  const Run* differing_;
  Limits limits_;
  const std::string lower_source_ = support::to_lower(subject_.script);
  const std::unordered_set<std::string_view> words_ = words_in(lower_source_);
};

}  // namespace

std::optional<Doubt> find_doubt(Launcher& launcher, const Settings& settings,
                                const Subject& subject, const Outcome& reference,
                                const Run* differing, const Limits& limits) {
  Experiments experiments(launcher, settings, subject, reference, differing, limits);
  if (auto doubt = experiments.chance()) return doubt;
  if (auto doubt = experiments.timers()) return doubt;
  if (auto doubt = experiments.calls(kOtherClocks, Reason::Nondeterministic)) return doubt;
  if (auto doubt = experiments.calls(kInspectors, Reason::InspectsEngine)) return doubt;
  if (differing == nullptr) return std::nullopt;
  if (auto doubt = experiments.own_memory_limit()) return doubt;
  if (auto doubt = experiments.object_numbers()) return doubt;
  if (auto doubt = experiments.comparers()) return doubt;
  if (auto doubt = experiments.settings()) return doubt;
  return experiments.stack_size();
}

}  // namespace offtrace::harness::php
