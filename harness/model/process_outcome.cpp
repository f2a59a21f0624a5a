#include "harness/model/process_outcome.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <span>

#include "support/text.h"

namespace offtrace::harness {
namespace {

using support::contains;
using ReportLines = std::span<const std::string_view>;

constexpr std::string_view kHeapPanic = "zend_mm_heap corrupted";

struct Report {
  std::string what;    // without addresses or other numbers that change from run to run
  std::string frames;  // "first--second--third", as in a DEDUP_TOKEN
  End end = End::Crashed;
};

std::string_view after(std::string_view line, std::string_view marker) {
  const std::size_t at = line.find(marker);
  return at == std::string_view::npos ? std::string_view() : line.substr(at + marker.size());
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(" ("));
}

// Sanitizers write "#0 0x4f2 in name file:line", and valgrind "==7==    at 0x4F2: name (file)".
std::optional<std::string_view> function_in_frame(std::string_view line) {
  if (support::trim(line).starts_with('#')) return first_word(after(line, " in "));
  if (contains(line, "   at 0x") || contains(line, "   by 0x"))
    return first_word(after(line, ": "));
  return std::nullopt;
}

std::string top_frames(ReportLines lines) {
  for (const std::string_view line : lines) {
    if (line.starts_with("DEDUP_TOKEN: ")) return std::string(after(line, ": "));
  }
  std::vector<std::string> names;
  bool in_stack = false;
  for (const std::string_view line : lines) {
    const std::optional<std::string_view> name = function_in_frame(line);
    if ((in_stack && !name) || names.size() == 3) break;
    in_stack = name.has_value();
    // Generated code has no symbols, and what called it says nothing.
    const bool is_named = name && !name->empty() && name != "???";
    if (name && !is_named && names.empty()) return "generated code";
    if (is_named) names.emplace_back(*name);
  }
  return support::join(names, "--");
}

std::string without_numbers(std::string_view text) {
  std::vector<std::string> words;
  for (std::string_view rest = text; !rest.empty(); rest = after(rest, " ")) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    words.emplace_back(word.find_first_of("0123456789") == std::string_view::npos ? word : "N");
  }
  return support::join(words, " ");
}

std::string_view before(std::string_view line, std::string_view marker) {
  return line.substr(0, line.find(marker));
}

// Some 160 places in PHP assert `0`, so the place is a part of the report. Clang gives a function's
// whole declaration.
Report failed_assertion(std::string_view test, std::string_view function, std::string_view place) {
  function = before(function, "(");
  return {fmt::format("assertion `{}' failed in {} ({})", test,
                      function.substr(function.find_last_of(" *") + 1),
                      place.substr(place.rfind('/') + 1))};
}

// glibc writes "php: file:line: function: Assertion `test' failed.", and musl
// "Assertion failed: test (file: function: line)".
std::optional<Report> assertion_in(std::string_view line) {
  if (contains(line, ": Assertion `")) {
    const std::string_view where = after(before(line, ": Assertion `"), ": ");
    return failed_assertion(before(after(line, ": Assertion `"), "' failed."), after(where, ": "),
                            before(where, ": "));
  }
  const std::size_t bracket = line.rfind(" (");
  if (!line.starts_with("Assertion failed: ") || bracket == std::string_view::npos ||
      !contains(line.substr(bracket), ".c: "))
    return std::nullopt;
  const std::string_view where = before(line.substr(bracket + 2), ")");
  const std::string_view rest = after(where, ": ");
  return failed_assertion(after(line.substr(0, bracket), ": "), before(rest, ": "),
                          fmt::format("{}:{}", before(where, ": "), after(rest, ": ")));
}

// The IR library's verifier lists what is wrong, and then fails one assertion for all of it.
std::string verifiers_complaint(ReportLines lines) {
  const auto first = std::ranges::find_if(
      lines, [](std::string_view line) { return line.starts_with("ir_base["); });
  return first == lines.end() ? "" : ": " + without_numbers(after(*first, " "));
}

std::optional<Report> report_starting_at(std::string_view line) {
  if (contains(line, "Sanitizer: ") && (contains(line, "ERROR: ") || contains(line, "WARNING: "))) {
    const std::string_view rest = after(line, contains(line, "ERROR: ") ? "ERROR: " : "WARNING: ");
    const std::string_view problem =
        after(rest, contains(rest, "attempting ") ? "attempting " : ": ");
    if (problem.starts_with("hard rss limit") || problem.starts_with("out of memory")) {
      return Report{"the process ran out of memory", "", End::MemoryLimit};
    }
    if (problem.starts_with("detected memory leaks"))
      return Report{"LeakSanitizer: memory leak", "", End::CheckFailed};
    return Report{fmt::format("{} {}", first_word(rest), first_word(problem))};
  }
  if (contains(line, ": runtime error: ")) {
    return Report{"undefined behaviour: " + without_numbers(after(line, ": runtime error: "))};
  }
  // PHP ends with a signal, an abort or the status 1, by version and build.
  if (line.ends_with(kHeapPanic)) return Report{std::string(kHeapPanic)};
  if (std::optional<Report> report = assertion_in(line)) return report;
  if (line.starts_with("=== Total ") && contains(line, "memory leaks detected")) {
    return Report{"the debug build reports a memory leak", "", End::CheckFailed};
  }
  // These are the words of php/preload/heap.cpp.
  if (line.starts_with("=== ") && line.ends_with(" blocks were never freed ==="))
    return Report{"a memory leak, which a debug build would report", "", End::CheckFailed};
  constexpr std::array<std::string_view, 8> kValgrindErrors = {"Invalid ",
                                                               "Conditional jump",
                                                               "Use of uninitialised",
                                                               "Syscall param",
                                                               "Mismatched free",
                                                               "Source and destination overlap",
                                                               "Jump to the invalid address",
                                                               "Process terminating"};
  const std::string_view text = line.starts_with("==") ? after(line, "== ") : "";
  for (const std::string_view start : kValgrindErrors) {
    if (text.starts_with(start)) return Report{fmt::format("valgrind: {}", text)};
  }
  return std::nullopt;
}

std::optional<Report> first_report(std::string_view errors) {
  // Most of what arrives here is a long trace log.
  if (!contains(errors, "==") && !contains(errors, ": ") && !contains(errors, kHeapPanic))
    return std::nullopt;
  const std::vector<std::string_view> lines = support::split_lines(errors);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (std::optional<Report> report = report_starting_at(lines[index])) {
      if (report->what.starts_with("assertion "))
        report->what += verifiers_complaint(ReportLines(lines).first(index));
      report->frames = top_frames(ReportLines(lines).subspan(index + 1));
      return report;
    }
  }
  return std::nullopt;
}

// Valgrind and the sanitizers start their own lines with "==PID==".
std::string without_checkers_chatter(std::string_view errors) {
  std::vector<std::string> kept;
  for (const std::string_view line : support::split(errors, '\n')) {
    const std::size_t end = line.starts_with("==") ? line.find_first_not_of("0123456789", 2) : 0;
    if (end <= 2 || end == std::string_view::npos || !line.substr(end).starts_with("=="))
      kept.emplace_back(line);
  }
  return support::join(kept, "\n");
}

}  // namespace

Outcome outcome_of(support::ProcessResult process, const Limits& limits) {
  using ProcessEnd = support::ProcessResult::End;
  Outcome outcome{.exit_code = process.exit_code,
                  .signal = process.signal,
                  .output = std::move(process.output),
                  .errors = std::move(process.errors),
                  .elapsed = process.elapsed,
                  .processor_time = process.processor_time};
  if (const std::optional<Report> report = first_report(outcome.errors)) {
    outcome.end = report->end;
    outcome.signature = report->what + (report->frames.empty() ? "" : " in " + report->frames);
    outcome.message = outcome.signature;
  } else if (process.end == ProcessEnd::TimedOut) {
    outcome.end = End::TimeLimit;
    outcome.message = process.orphan.empty()
                          ? fmt::format("still running after {:.3g} s", limits.timeout.count())
                          : fmt::format("it leaves {} running, which has not ended after {:.0f} s",
                                        process.orphan, process.elapsed.count());
  } else if (process.end == ProcessEnd::OutputLimit || process.signal == SIGXFSZ) {
    outcome.end = End::OutputLimit;
    outcome.message = fmt::format("more than {} KiB of output", limits.max_output >> 10);
  } else if (process.end == ProcessEnd::Signalled) {
    outcome.end = End::Crashed;
    outcome.signature = support::signal_name(process.signal);
    outcome.message = "killed by " + outcome.signature;
  } else if (contains(outcome.errors, "==")) {
    outcome.errors = without_checkers_chatter(outcome.errors);
  }
  return outcome;
}

}  // namespace offtrace::harness
