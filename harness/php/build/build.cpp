#include "harness/php/build/build.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <random>

#include "harness/php/launch/messages.h"
#include "harness/php/launch/sandbox_probe.h"
#include "harness/php/launch/test_runner.h"
#include "harness/tuning.h"
#include "support/build_id.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;
using support::contains;

constexpr std::string_view kQuestions = R"(<?php
echo "\nsapi=", PHP_SAPI, "\nversion=", PHP_VERSION, "\nversion_id=", PHP_VERSION_ID, "\n";
echo "threads=", PHP_ZTS ? "ZTS" : "NTS", "\ndebug=", PHP_DEBUG ? "debug" : "no debug", "\n";
echo "binary=", PHP_BINARY, "\nprocessor=", php_uname("m"), "\n";
// A package manager that moves PHP may pad the path with zeros.
echo "extensions=", strtok(ini_get("extension_dir"), "\0"), "\n";
echo "built_in=", strtolower(implode(",", get_loaded_extensions())), "\n";
ob_start();
phpinfo(INFO_GENERAL);
if (preg_match("/^Configure Command => +'[^']*' +(.*)/m", ob_get_clean(), $match)) {
    echo "configure=", str_replace("'", "", $match[1]), "\n";
}
if (extension_loaded("Zend OPcache")) {
    foreach (ini_get_all("zend opcache", false) as $name => $value) echo $name, "=", $value, "\n";
}
)";

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path locate(const std::string& name) {
  std::error_code ignored;
  if (!contains(name, "/")) {
    if (fs::path found = support::find_in_path(name); !found.empty()) return found;
  }
  if (fs::is_directory(name, ignored))
    throw support::Error(name + " is a folder, not a php binary");
  if (access(name.c_str(), X_OK) != 0) support::throw_errno("cannot run " + name);
  return fs::absolute(name);
}

Ini answers_in(const Outcome& outcome) {
  Ini answers;
  for (const std::string_view line : support::split_lines(outcome.output)) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    answers[std::string(line.substr(0, equals))] = line.substr(equals + 1);
  }
  return answers;
}

Outcome ask(Launcher& launcher, const Ini& ini) {
  return launcher.run({std::string(kQuestions)}, ini,
                      {.limits = {.timeout = launcher.options().start_up_patience}});
}

protocol::Pins pins_from_now() {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {.epoch = std::chrono::nanoseconds(now.time_since_epoch()).count(),
          .tick = tuning::kClockTick.count(),
          .seed = 1};
}

// One for another PHP does not load, and makes every run start with a warning.
void drop_foreign_extension(Launcher& launcher, Build& build) {
  const auto given = build.users.find("zend_extension");
  if (given == build.users.end()) return;
  const Outcome outcome = ask(launcher, {*given});
  if (outcome.end == End::Finished && outcome.errors.empty() &&
      outcome.output.starts_with("\nsapi="))
    return;
  build.info.notes.push_back(
      fmt::format("{} runs without zend_extension={}, which it does not load ({})", build.info.path,
                  given->second, describe_failure(outcome)));
  build.users.erase(given);
}

// Where a shared opcache may be: where the user says, in php-src's build tree, or installed.
std::vector<std::string> opcache_candidates(const fs::path& binary, const Ini& users) {
  if (const auto given = users.find("zend_extension");
      given != users.end() && contains(given->second, "opcache")) {
    return {given->second};
  }
  std::error_code missing;
  const fs::path in_tree =
      fs::canonical(fs::canonical(binary).parent_path() / "../../modules/opcache.so", missing);
  if (missing) return {"opcache"};
  return {in_tree, "opcache"};
}

void prepare_for_checkers(Build& build, bool has_sanitizer) {
  const std::vector<std::string>& wrapper = build.info.wrapper;
  const bool under_valgrind = std::any_of(
      wrapper.begin(), wrapper.end(), [](const auto& word) { return contains(word, "valgrind"); });
  build.launch.limit_address_space = !has_sanitizer && wrapper.empty() && !build.launch.is_emulated;
  build.launch.has_sanitizer = has_sanitizer;
  if (!has_sanitizer && !under_valgrind) return;
  // Checkers see only what comes from malloc. Tracking keeps memory_limit in force.
  build.info.environment = {{"USE_ZEND_ALLOC", "0"}, {"USE_TRACKED_ALLOC", "1"}};
  build.launch.environment.insert(build.info.environment.begin(), build.info.environment.end());
}

}  // namespace

Build identify(const Options& options) {
  const fs::path binary = locate(options.path);
  Build build{.info = {.family = Family::php(),
                       .has_whole_language = true,
                       .path = binary,
                       .wrapper = options.wrapper},
              .launch = {.command = options.wrapper,
                         .containment = !options.contained         ? Containment::Off
                                        : why_no_sandbox().empty() ? Containment::Supervised
                                                                   : Containment::Strict,
                         .preload_library = find_preload_library(),
                         .pins = pins_from_now()},
              .users = options.ini};
  build.info.has_side_effects = !options.contained;
  build.info.needs_audit = true;
  // What an uncontained run stores is real, so nobody may be able to tell its keys in advance.
  if (!options.contained) {
    std::random_device chance;
    build.launch.pins.seed = std::uniform_int_distribution<std::uint64_t>(1)(chance);
  }
  build.launch.command.push_back(binary);
  build.launch.test_binaries = binaries_for_tests(binary);
  if (!options.wrapper.empty()) build.launch.start_up_patience *= 6;
  // The user's own options come last and win. The link order is off because of LD_PRELOAD.
  build.launch.environment["ASAN_OPTIONS"] =
      "detect_leaks=0:verify_asan_link_order=0:hard_rss_limit_mb=4096:" +
      environment_variable("ASAN_OPTIONS");
  build.launch.environment["UBSAN_OPTIONS"] =
      "print_stacktrace=1:" + environment_variable("UBSAN_OPTIONS");

  // Asked for help, a sanitizer's runtime introduces itself, even from behind a script.
  LaunchOptions inquisitive = build.launch;
  inquisitive.environment["ASAN_OPTIONS"] += ":help=1";
  inquisitive.environment["MSAN_OPTIONS"] = "help=1";
  const auto ask_first = [&] {
    inquisitive.sapi = build.launch.sapi;
    Launcher launcher(inquisitive);
    Outcome outcome = ask(launcher, {});
    build.idle = launcher.report();
    return outcome;
  };
  Outcome first = ask_first();
  // A loader gives up on a library that wants more than its C library has, as before glibc 2.34.
  if (build.launch.preload_library && !build.idle.started &&
      contains(first.errors, build.launch.preload_library->filename().native()) &&
      first.exit_code != 0) {
    build.info.notes.push_back(fmt::format(
        "{} does not load offtrace's library ({}). So clocks and chance are not pinned, there is "
        "no "
        "coverage and there are no flips, child phps are inconclusive, and an application cannot "
        "be reduced",
        options.path, describe_failure(first)));
    build.launch.preload_library = inquisitive.preload_library = std::nullopt;
    first = ask_first();
  }
  build.info.processor = answers_in(first)["processor"];
  if (!build.info.processor.empty() && build.info.processor != support::this_processor()) {
    for (LaunchOptions* each : {&build.launch, &inquisitive}) {
      each->is_emulated = true;
      each->preload_library = find_preload_library(build.info.processor);
    }
    first = ask_first();
  }
  // Given a script, php-fpm prints its usage.
  if (contains(first.output, "--fpm-config")) build.launch.sapi = Sapi::Fpm;
  if (contains(first.output, "\nsapi=cgi-fcgi\n")) build.launch.sapi = Sapi::Cgi;
  if (build.launch.sapi != Sapi::Cli) first = ask_first();
  const bool has_sanitizer = contains(first.errors, "Available flags for ");
  Ini answers = answers_in(first);
  const bool died = first.end != End::Finished || first.exit_code != 0;
  if (first.end == End::Contained)
    throw support::Error(support::join_command(build.launch.command) +
                         " is stopped: " + first.message);
  if (died || !answers.contains("version_id")) {
    throw support::Error(fmt::format("{} {} ({})", support::join_command(build.launch.command),
                                     first.end == End::TimeLimit
                                         ? "hangs at start-up, and was killed"
                                     : first.end == End::Crashed ? "dies at start-up"
                                     : died ? "is not PHP, or fails at start-up"
                                            : "is not PHP",
                                     describe_failure(first)));
  }
  if (answers["sapi"] != "cli" && build.launch.sapi == Sapi::Cli) {
    throw support::Error(fmt::format("{} is PHP's {} binary, and not php, php-cgi or php-fpm",
                                     options.path, answers["sapi"]));
  }
  if (!build.idle.started) build.launch.preload_library.reset();
  if (!build.idle.started && build.launch.containment == Containment::Strict) {
    throw support::Error(
        fmt::format("{} cannot be contained here: it does not load offtrace's library, and "
                    "offtrace {} (--containment off runs it all the same)",
                    options.path, why_no_sandbox()));
  }
  prepare_for_checkers(build, has_sanitizer);
  build.launch.start_up_patience = support::Seconds(3) + 20 * first.elapsed;
  build.extension_folder = answers["extensions"];
  std::error_code missing;
  build.launch.php = fs::canonical(answers["binary"], missing);
  for (const std::string_view name : support::split(answers["built_in"], ','))
    build.built_in_extensions.emplace_back(name);

  Launcher launcher(build.launch);
  drop_foreign_extension(launcher, build);

  for (const std::string& candidate : opcache_candidates(binary, build.users)) {
    if (answers.contains("opcache.enable")) break;
    const Ini with_extension = answers_in(ask(launcher, {{"zend_extension", candidate}}));
    if (!with_extension.contains("opcache.enable")) continue;
    answers = with_extension;
    build.extension = candidate;
    build.extension_file = fs::path(answers["extensions"]) / candidate;
    if (!build.extension_file.has_extension()) build.extension_file += ".so";
  }
  build.has_opcache = answers.contains("opcache.enable");

  TargetInfo& info = build.info;
  info.version = answers["version"];
  info.version_id = std::atoi(answers["version_id"].c_str());

  info.is_web_server = build.launch.sapi != Sapi::Cli;
  info.name = "PHP " + info.version + (info.is_web_server ? " (" + answers["sapi"] + ")" : "");
  if (build.launch.is_emulated) info.name += " on " + info.processor;
  build.code_file = build.launch.is_emulated ? fs::path(answers["binary"]) : binary;
  // `binary` may be a script that starts the real one.
  build.files = {binary, answers["binary"], build.extension_file};
  info.build_id = support::build_id_of(build.files);
  info.opcache_path = build.extension_file;
  for (const fs::path& file : build.files) {
    struct stat status = {};
    if (stat(file.c_str(), &status) == 0) info.built_at = std::max(info.built_at, status.st_mtime);
  }
  info.build = fmt::format("{}, {}, {}, {}", answers["threads"], answers["debug"],
                           has_sanitizer          ? "sanitizer"
                           : build.idle.has_ubsan ? "UBSan alone"
                                                  : "no sanitizer",
                           !build.has_opcache        ? "no opcache"
                           : build.extension.empty() ? "opcache built in"
                                                     : "shared opcache");
  info.slowness = (answers["debug"] == "debug" ? tuning::kSlownessOfDebugBuild : 1) *
                  (has_sanitizer || build.idle.has_ubsan ? tuning::kSlownessOfSanitizer : 1);
  build.launch.slowness = info.slowness;
  build.launch.is_debug_build = answers["debug"] == "debug";
  info.process_id = std::to_string(protocol::kPinnedProcessId);
  if (!build.launch.is_debug_build) info.to_find_leaks = {{kPrintLeaks, "1"}};
  const std::string& configured = answers["configure"];
  info.facts = {{"php", info.path, "path", info.path},
                {"version", info.version},
                {"processor", info.processor, "processor",
                 info.processor + (build.launch.is_emulated ? ", emulated" : "")},
                {"build", info.build, "build", info.build},
                {"configure_options", configured, "configured",
                 configured.empty() ? "(not recorded)" : configured}};
  const ContainmentReport containment = describe(build.launch.containment);
  info.facts.push_back({"containment", containment.name, "containment",
                        containment.name + ": " + containment.meaning});
  std::erase_if(answers, [](const auto& answer) { return !answer.first.starts_with("opcache."); });
  build.launch.defaults = std::move(answers);
  return build;
}

}  // namespace offtrace::harness::php
