#include "harness/php/launch/fakes.h"

#include <fmt/core.h>

#include <array>

#include "support/text.h"

namespace offtrace::harness::php {
namespace {

enum class Sort : std::uint8_t { Inspector, Timer, Comparer };

struct Fake {
  Sort sort;
  std::string_view name;
  std::string_view parameters;
  std::string_view body;
};

constexpr std::string_view kHelpers = R"(
function offtrace_called($name) {
  static $said = [];
  if (!isset($said[$name])) offtrace_note($said[$name] = "\0fake $name\0");
}
function offtrace_next() {
  static $calls = 0;
  return OFFTRACE_FIRST + ++$calls * OFFTRACE_STEP % 10000019;
}
function offtrace_numbers($keys) {
  foreach (explode(" ", $keys) as $key) $numbers[$key] = offtrace_next();
  return $numbers;
}
function offtrace_id($object) {
  static $ids = new WeakMap, $count = 0;
  return $ids[$object] ??= OFFTRACE_FIRST + ++$count * (OFFTRACE_STEP ?: 1);
}
function offtrace_order($left, $right) { return (abs(OFFTRACE_STEP) ?: 1) * ("x$left" <=> "x$right"); }
)";

using enum Sort;
// Of several that a program calls, the first here gives the reason.
constexpr auto kFakes = std::to_array<Fake>({
    {Inspector, "memory_get_usage", "$real_usage = false", "return offtrace_next();"},
    {Inspector, "memory_get_peak_usage", "$real_usage = false", "return offtrace_next();"},
    {Inspector, "gc_mem_caches", "", "return offtrace_next();"},
    {Inspector, "gc_status", "",
     "return ['running' => false, 'protected' => false, 'full' => false] + "
     "offtrace_numbers('runs collected threshold buffer_size roots application_time "
     "collector_time destructor_time free_time');"},
    {Inspector, "debug_zval_dump", "...$values", R"(echo offtrace_next(), "\n";)"},
    {Inspector, "phpinfo", "$flags = 0", R"(echo offtrace_next(), "\n"; return true;)"},
    {Inspector, "opcache_get_status", "$include_scripts = true",
     "return ['opcache_enabled' => true, 'scripts' => array_fill_keys(get_included_files(), []),"
     "'memory_usage' => offtrace_numbers('used_memory free_memory wasted_memory'),"
     "'opcache_statistics' => offtrace_numbers('num_cached_scripts hits misses'),"
     "'jit' => ['enabled' => true, 'on' => OFFTRACE_STEP != 0] + "
     "offtrace_numbers('kind opt_level opt_flags buffer_size buffer_free')];"},
    {Inspector, "opcache_is_script_cached", "$filename", "return OFFTRACE_STEP != 0;"},
    {Inspector, "opcache_compile_file", "$filename", "return OFFTRACE_STEP != 0;"},
    {Inspector, "opcache_invalidate", "$filename, $force = false", "return OFFTRACE_STEP != 0;"},
    {Inspector, "opcache_reset", "", "return OFFTRACE_STEP != 0;"},
    // The optimizer may remove an object that is never used, and opcache opens a file only once.
    {Inspector, "spl_object_id", "$object", "return offtrace_id($object);"},
    {Inspector, "spl_object_hash", "$object",
     "return sprintf('%016x%016x', offtrace_id($object), 0);"},
    {Inspector, "get_resource_id", "$resource", "return (int) $resource + abs(OFFTRACE_STEP);"},
    // "Did that take under 10 ms?" has a steady answer in each mode, so repeating cannot expose it.
    {Timer, "getrusage", "$mode = 0",
     "return offtrace_numbers('ru_utime.tv_sec ru_utime.tv_usec ru_stime.tv_sec ru_stime.tv_usec "
     "ru_maxrss');"},
    {Timer, "posix_times", "", "return offtrace_numbers('ticks utime stime cutime cstime');"},
    {Timer, "sys_getloadavg", "", "return offtrace_numbers('0 1 2');"},
    {Timer, "time", "", "return offtrace_next();"},
    {Timer, "microtime", "$as_float = false",
     "return $as_float ? offtrace_next() + 0.5 : '0.5 ' . offtrace_next();"},
    {Timer, "hrtime", "$as_number = false",
     "return $as_number ? offtrace_next() * 100000 : [offtrace_next(), 0];"},
    // These pass on memcmp's result, whose size may depend on where in memory the strings lie.
    {Comparer, "strcmp", "$string1, $string2", "return offtrace_order($string1, $string2);"},
    {Comparer, "strncmp", "$string1, $string2, $length",
     "return offtrace_order(substr($string1, 0, $length), substr($string2, 0, $length));"},
    {Comparer, "substr_compare",
     "$haystack, $needle, $offset, $length = null, $case_insensitive = false",
     "$parts = [substr($haystack, $offset, $length), substr($needle, 0, $length)];"
     "return $case_insensitive ? strcasecmp(...$parts) : offtrace_order(...$parts);"},
});

// It rises for good, so that a loop that waits for it ends.
constexpr std::string_view kRisingMemory = "static $calls = 0; return 16777216 + 65536 * $calls++;";

// The first number that the fakes give, and what each call adds.
std::pair<long long, long long> numbers_of(Fakes fakes) {
  switch (fakes) {
    case Fakes::Rising: return {13'571'113, 100'003};
    case Fakes::Falling: return {1LL << 36, -100'003};
    default: return {1'234'567, 0};
  }
}

}  // namespace

std::string fake_functions(Ini& ini, Fakes fakes, bool with_timers) {
  std::string& disabled = ini["disable_functions"];
  std::erase(disabled, '"');
  const std::string users = "," + support::replace_all(disabled, " ", "") + ",";
  const auto [first, step] = numbers_of(fakes);
  std::string file =
      fmt::format("const OFFTRACE_FIRST = {}, OFFTRACE_STEP = {};{}", first, step, kHelpers);
  for (const Fake& fake : kFakes) {
    if (fakes == Fakes::Memory && !fake.name.starts_with("memory_get")) continue;
    // The user's own php.ini may have taken it away.
    if ((fake.sort == Timer && !with_timers) ||
        support::contains(users, fmt::format(",{},", fake.name)))
      continue;
    disabled.append(disabled.empty() ? "" : ",").append(fake.name);
    // A child may have been given a disable_functions of its own.
    file += fmt::format(
        "if (!function_exists('{0}')) {{ function {0}({1}) {{ offtrace_called('{0}'); {2} }} }}\n",
        fake.name, fake.parameters, fakes == Fakes::Memory ? kRisingMemory : fake.body);
  }
  return file;
}

std::optional<Omission> omission_of_memory(std::string_view notes) {
  if (!support::contains(notes, "fake memory_get")) return std::nullopt;
  return Omission{"the memory in use",
                  "all runs that are compared were told the same made-up amounts"};
}

std::optional<Variant> variant_for(std::string_view notes, Fakes fakes) {
  std::vector<std::string> called;
  std::optional<Sort> sort;
  bool has_timer = false;  // which leaps by days
  for (const Fake& fake : kFakes) {
    if (!support::contains(notes, fmt::format("{0}fake {1}{0}", '\0', fake.name))) continue;
    called.push_back(fmt::format("{}()", fake.name));
    sort = sort.value_or(fake.sort);
    has_timer |= fake.sort == Timer;
  }
  if (!sort) return std::nullopt;
  const std::string names = support::join(called, " or ");
  if (sort == Comparer) {
    return Variant{
        {Reason::Nondeterministic,
         fmt::format("the output depends on more than the sign of what {} returns", names)}};
  }
  // No real run could have had such numbers, so a program may well leave out work with them.
  const bool is_unlikely = fakes == Fakes::Falling || has_timer;
  return Variant{{sort == Timer ? Reason::Nondeterministic : Reason::InspectsEngine,
                  fmt::format("only what depends on {} differs", names)},
                 std::nullopt,
                 is_unlikely ? "" : "depends on " + names};
}

}  // namespace offtrace::harness::php
