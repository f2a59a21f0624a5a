// What a user can set to keep opcache from miscompiling their code.
#include <fmt/core.h>
#include <glob.h>

#include <algorithm>

#include "harness/oracle/commands.h"
#include "harness/php/ini_value.h"
#include "harness/php/knobs.h"
#include "harness/php/profile.h"
#include "support/files.h"
#include "support/own_files.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

constexpr int kFirstVersionWithJitBlacklist = 80400;

constexpr std::string_view kKeepMethod = R"({{
    $method = new ReflectionMethod({0}, {1});
    opcache_jit_blacklist($method->getClosure(
        $method->isStatic() ? null : $method->getDeclaringClass()->newInstanceWithoutConstructor()));
}}
)";

std::string unquoted(const Ini& ini, const char* setting) {
  return ini.contains(setting) ? from_ini_value(ini.at(setting)) : "";
}

// opcache.blacklist_filename is a pattern, which may match several lists.
std::string lists_matching(const std::string& pattern) {
  glob_t found{};
  std::string lists;
  glob(pattern.c_str(), 0, nullptr, &found);
  const std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  for (const std::string& path : paths) {
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing)) lists += support::read_file(path) + "\n";
  }
  return lists;
}

std::string pattern_for(std::string_view path) {
  std::string pattern;
  for (const char letter : path) {
    if (support::contains("\\*?[", {&letter, 1})) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

// opcache_jit_blacklist() takes a closure, so the function has to be loaded first.
Workaround keep_from_jit(const Culprit& culprit, const Blame& blame, const Ini& settings,
                         const std::filesystem::path& folder) {
  std::string code = fmt::format("<?php\n// Keeps {}() from the JIT.\n", culprit.function);
  const auto require = [&](const std::string& path) {
    code += fmt::format("require_once {};\n", php_literal(path));
  };
  if (const std::string own = unquoted(settings, "auto_prepend_file"); !own.empty()) require(own);
  for (const std::string& path : blame.loaded_files) {
    if (path == culprit.file) break;
    const bool is_near = culprit.file.starts_with(path.substr(0, path.rfind('/') + 1)) ||
                         support::contains(path, "/vendor/");
    if (is_near && support::to_lower(path).ends_with("/autoload.php")) require(path);
  }
  require(culprit.file);
  const std::size_t colons = culprit.function.find("::");
  code += "if (function_exists('opcache_jit_blacklist')) ";
  code += colons == std::string::npos
              ? fmt::format("opcache_jit_blacklist(\\{}(...));\n", culprit.function)
              : fmt::format(kKeepMethod, php_literal(culprit.function.substr(0, colons)),
                            php_literal(culprit.function.substr(colons + 2)));
  const std::string file = support::spare_name(folder / "keep-from-jit.php", code);
  return {fmt::format("keep {}() from the JIT, with opcache_jit_blacklist()", culprit.function),
          {{"auto_prepend_file", as_ini_value(file)}},
          {{file, code}}};
}

Workaround keep_from_opcache(const std::vector<std::string>& paths, const Ini& settings,
                             const std::filesystem::path& folder) {
  const std::string list = support::join(paths, "\n") + "\n" +
                           lists_matching(unquoted(settings, "opcache.blacklist_filename"));
  const std::string file = support::spare_name(folder / "blacklist.txt", list);
  return {fmt::format("keep {} from opcache", support::join(paths, " and ")),
          {{"opcache.blacklist_filename", as_ini_value(pattern_for(file))}},
          {{file, list}}};
}

// The later passes matter less to speed.
std::vector<Workaround> without_one_pass(const Configuration& failing) {
  std::vector<Workaround> ways;
  const unsigned long level = optimizer_level(failing);
  for (const OptimizerPass& pass :
       std::vector(kOptimizerPasses.rbegin(), kOptimizerPasses.rend())) {
    const unsigned long without = level & ~(1UL << pass.bit);
    if (without != level) {
      ways.push_back({fmt::format("run the optimizer without {}", pass.name),
                      {{kLevel, fmt::format("0x{:X}", without)}}});
    }
  }
  return ways;
}

std::vector<Workaround> with_lesser_jit(const Configuration& failing) {
  std::vector<Workaround> ways;
  for (const DigitChange& change :
       {kOtherDigits[0], kNoRegisters, kOtherDigits[3], kOtherDigits[2]}) {
    if (const std::optional<std::string> value = jit_with(failing, change))
      ways.push_back({fmt::format("run the JIT with {}", change.meaning), {{kJit, *value}}});
  }
  return ways;
}

}  // namespace

std::vector<Alternatives> Profile::workarounds(const Subject& subject, const Configuration& failing,
                                               const Blame& blame,
                                               const std::filesystem::path& folder) const {
  const Ini settings = all_settings(subject, failing);
  const bool has_jit_blacklist =
      failing.mode == Mode::Tracing && info.version_id >= kFirstVersionWithJitBlacklist;
  std::vector<Workaround> functions;
  std::vector<Workaround> files;
  std::vector<std::string> paths;
  for (const Culprit& culprit : blame.culprits) {
    if (has_jit_blacklist && culprit.function.find_first_of("{$@") == std::string::npos)
      functions.push_back(keep_from_jit(culprit, blame, settings, folder));
    if (std::ranges::count(paths, culprit.file) > 0) continue;
    paths.push_back(culprit.file);
    files.push_back(keep_from_opcache({culprit.file}, settings, folder));
  }
  if (paths.size() > 1) files.push_back(keep_from_opcache(paths, settings, folder));

  std::vector<Alternatives> ways = {
      {functions}, {files}, {without_one_pass(failing), {{kLevel, "0"}}}};
  std::vector<Workaround> last_resorts = {
      {"switch the optimizer off", {{kLevel, "0"}}},
      {"switch opcache off", {{"opcache.enable", "0"}, {"opcache.enable_cli", "0"}}}};
  if (failing.mode != Mode::Optimizer) {
    const std::string other = failing.mode == Mode::Tracing ? "function" : "tracing";
    ways.push_back({with_lesser_jit(failing)});
    ways.emplace_back().ways.push_back({fmt::format("use the {} JIT", other), {{kJit, other}}});
    last_resorts.insert(last_resorts.begin(), {"switch the JIT off", {{kJit, "disable"}}});
  }
  ways.push_back({std::move(last_resorts)});
  return ways;
}

}  // namespace offtrace::harness::php
