#include "harness/php/audit.h"

#include <fmt/core.h>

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
  @offtrace_note($notes);
}
function offtrace_audit_files($is_last = false) {
  if (!$is_last) return register_shutdown_function('offtrace_audit_files', true);
  $notes = '';
  $protection = (int) ini_get('opcache.file_update_protection');
  foreach (array_diff(get_included_files(), [__FILE__]) as $file) {
    if (function_exists('opcache_is_script_cached') && @opcache_is_script_cached($file)) $notes .= "cached $file\0";
    elseif (@is_file($file)) $notes .= ($protection && filemtime($file) > time() - $protection ? 'young' : 'uncached') . " $file\0";
  }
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
  if (!notes["full"].empty())
    audit.left_out.push_back({fmt::format("the last code of {}", *notes["full"].begin()),
                              "the JIT's buffer is full, so it is interpreted"});
}

void check_files(Notes& notes, const Outcome& outcome, Audit& audit) {
  std::set<std::string_view> cached(notes["cached"].begin(), notes["cached"].end());
  std::set<std::string_view> passed_over;
  for (const char* word : {"young", "uncached"}) {
    for (const std::string_view file : notes[word]) {
      if (!cached.contains(file)) passed_over.insert(file);
    }
  }
  audit.loaded_files = cached.size() + passed_over.size();
  for (const std::string_view file : passed_over) {
    // What the run has written is young under plain php too.
    if (notes["young"].contains(file) && !outcome.files.contains(std::string(file))) {
      audit.gaps.push_back(
          {Reason::JitUnavailable,
           fmt::format(
               "opcache passes over {}, which is younger than opcache.file_update_protection",
               file)});
    } else if (cached.empty() && outcome.fatal_errors.empty()) {
      audit.gaps.push_back({Reason::JitUnavailable,
                            fmt::format("opcache takes none of its files, such as {}", file)});
    }
    if (audit.left_out.size() < kMostFilesListed)
      audit.left_out.push_back({fmt::format("the code in {}", file), "opcache does not keep it"});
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
    audit.gaps.push_back({Reason::NoWork, "the command runs no PHP script"});
  } else if (audit.requests == 0 && outcome.end == End::Finished) {
    audit.gaps.push_back({Reason::JitUnavailable,
                          "php does not say whether the mode is on; does a .user.ini set "
                          "auto_prepend_file?"});
  }
  check_processes(notes, mode, target, audit);
  check_files(notes, outcome, audit);
  return audit;
}

}  // namespace offtrace::harness::php
