#include "harness/php/launch/audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// Each note is a word, a space and a text, and ends with a zero. Closures would take the numbers of
// the program's objects.
constexpr std::string_view kAudit = R"(
function offtrace_audit($notes) {
  $status = function_exists('opcache_get_status') ? @opcache_get_status(false) : false;
  $where = PHP_BINARY . ' for ' . (get_included_files()[0] ?? 'its input');
  if (empty($status['opcache_enabled'])) $notes .= "no-opcache $where\0";
  elseif (empty($status['jit']['on']) || !$status['jit']['buffer_size']) $notes .= "no-jit $where\0";
  elseif ($status['jit']['buffer_free'] < $status['jit']['buffer_size'] / 100) $notes .= "full $where\0";
  if (!empty($status['jit']['on'])) $notes .= 'code ' . $status['jit']['buffer_size'] - $status['jit']['buffer_free'] . "\0";
  @offtrace_note($notes);
}
function offtrace_audit_files($is_last = false) {
  if (!$is_last) return register_shutdown_function('offtrace_audit_files', true);
  $notes = '';
  $protection = (int) ini_get('opcache.file_update_protection');
  foreach (array_diff(get_included_files(), [__FILE__]) as $file) {
    if (function_exists('opcache_is_script_cached') && @opcache_is_script_cached($file)) $notes .= "cached $file\0";
    elseif (@is_file($file)) {
      $time = @filemtime($file);
      $notes .= (!$time ? 'undated' : ($protection && $time > time() - $protection ? 'young' : 'uncached')) . " $file\0";
    }
  }
  if (ini_get('opcache.blacklist_filename') || ini_get('opcache.max_file_size')) $notes .= "choosy settings\0";
  offtrace_audit($notes);
}
offtrace_audit('request ' . PHP_VERSION . ' at ' . PHP_BINARY . "\0");
register_shutdown_function('offtrace_audit_files');
)";

constexpr std::size_t kMostFilesListed = 10;

using Notes = std::map<std::string_view, std::multiset<std::string_view>>;

void check_processes(Notes& notes, Mode mode, const TargetInfo& target, Audit& audit) {
  const auto lacks = [&](std::string detail) {
    audit.gaps.push_back({Reason::JitUnavailable, std::move(detail)});
  };
  for (const std::string_view php : notes["request"]) {
    if (!php.starts_with(target.version + " "))
      return lacks(fmt::format("the program starts PHP {}, and not {}", php, target.name));
  }
  if (!notes["no-opcache"].empty())
    lacks(fmt::format("opcache is off in {}", *notes["no-opcache"].begin()));
  if (mode != Mode::Optimizer && !notes["no-jit"].empty())
    lacks(fmt::format("the JIT is off in {}", *notes["no-jit"].begin()));
  for (const std::string_view bytes : notes["code"])
    audit.code_bytes = std::max<std::uint64_t>(audit.code_bytes, std::atoll(bytes.data()));
  if (!notes["full"].empty())
    audit.left_out.push_back({fmt::format("the last code of {}", *notes["full"].begin()),
                              "the JIT's buffer is full, so it is interpreted"});
}

// The notes for a file that opcache has not kept, each with what follows the file's name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kPassedOver = {{
    {"undated", ", which has no date; -d opcache.validate_timestamps=0 has it taken"},
    {"young", ", which is younger than opcache.file_update_protection"},
    {"uncached", "; it may be full, or have been reset"},
}};

void check_files(Notes& notes, const Outcome& outcome, Audit& audit) {
  std::set<std::string_view> seen(notes["cached"].begin(), notes["cached"].end());
  const bool has_cached_any = !seen.empty();
  const auto lacks = [&](std::string detail) {
    audit.gaps.push_back({Reason::JitUnavailable, std::move(detail)});
  };
  for (const auto& [word, why] : kPassedOver) {
    for (const std::string_view file : notes[word]) {
      if (!seen.insert(file).second) continue;
      if (audit.left_out.size() < kMostFilesListed)
        audit.left_out.push_back({fmt::format("the code in {}", file), "opcache does not keep it"});
      // No setting would have these compiled: what the run has just rewritten, what comes from the
      // program's own stream wrapper, and what may not compile at all.
      if (outcome.files.contains(std::string(file)) || !outcome.fatal_errors.empty() ||
          (!file.starts_with('/') && !file.starts_with("phar://")))
        continue;
      if (word != "uncached" || notes["choosy"].empty()) {
        lacks(fmt::format("opcache passes over {}{}", file, why));
      } else if (!has_cached_any) {
        lacks(fmt::format("by your settings opcache takes none of its files, such as {}", file));
      }
    }
  }
  audit.loaded_files = seen.size();
}

// The commonest command of all says so itself. A suite that fails ends with a count of its tests.
void check_phpunit(Notes& notes, const Outcome& outcome, Audit& audit) {
  static const Pattern kRunner("(?i)/phpunit/(?:src/)?TextUI/");
  static const Pattern kCount(R"(\bTests: +\S*\d|\bOK \(\d)");
  static const Pattern kNone(R"(No tests executed!|\bAssertions: 0\b|, 0 assertions\))");
  static const Pattern kSome(R"(\bAssertions: [1-9]|, [1-9]\d* assertions?\))");
  const bool has_none =
      kNone.matches(outcome.output)
          ? !kSome.matches(outcome.output)
          : outcome.exit_code != 0 && !outcome.output.empty() && !kCount.matches(outcome.output);
  if (has_none && outcome.end == End::Finished && outcome.fatal_errors.empty() &&
      std::ranges::any_of(notes["cached"],
                          [](std::string_view file) { return kRunner.matches(file); })) {
    const std::vector<std::string_view> lines = support::split_lines(support::trim(outcome.output));
    audit.gaps.push_back(
        {Reason::NoWork, fmt::format("PHPUnit runs no test as far as an assertion: {:.200}",
                                     lines.empty() ? "" : lines.back())});
  }
}

}  // namespace

std::string audit_prelude(Ini& ini) {
  ini.erase("opcache.restrict_api");
  if (const auto disabled = ini.find("disable_functions"); disabled != ini.end()) {
    std::string kept;
    for (const std::string_view name : support::split(disabled->second, ',')) {
      if (!support::contains(kAudit, support::replace_all(support::trim(name), "\"", "") + "("))
        kept.append(name).push_back(',');
    }
    disabled->second = support::replace_all(kept, "\"", "");
  }
  return std::string(kAudit);
}

Audit read_audit(const Outcome& outcome, const Subject& subject, Mode mode,
                 const TargetInfo& target) {
  const bool has_starter = !subject.other_command.empty();
  const std::string starter = has_starter ? subject.place.value().real_path() : "";
  Notes notes;
  for (const std::string_view note : support::split(outcome.notes, '\0')) {
    const std::size_t space = note.find(' ');
    if (space != std::string_view::npos && note.substr(space + 1) != starter)
      notes[note.substr(0, space)].insert(note.substr(space + 1));
  }
  Audit audit = {.requests = notes["request"].size()};
  if (has_starter && audit.requests > 0) --audit.requests;
  if (audit.requests == 0 && has_starter) {
    audit.gaps.push_back(
        {Reason::NoWork,
         target.has_side_effects
             ? "the command runs no PHP script, or none once an earlier run has left its files"
             : "the command runs no PHP script; code after -r and the router of -S do not count, "
               "since php cannot be asked about them"});
  } else if (audit.requests == 0 && outcome.end == End::Finished) {
    audit.gaps.push_back({Reason::JitUnavailable,
                          "php does not say whether the mode is on; does a .user.ini set "
                          "auto_prepend_file?"});
  }
  check_processes(notes, mode, target, audit);
  check_files(notes, outcome, audit);
  check_phpunit(notes, outcome, audit);
  return audit;
}

}  // namespace offtrace::harness::php
