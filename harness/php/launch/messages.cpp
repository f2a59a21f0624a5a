#include "harness/php/launch/messages.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <set>

#include "support/text.h"

namespace offtrace::harness::php {
namespace {

struct LastWords {
  std::string_view prefix;
  std::string_view start;
  End end;
};

constexpr std::array<LastWords, 6> kLastWords = {{
    {"\nParse error: ", "", End::SyntaxError},
    {"\nFatal error: ", "Allowed memory size of ", End::MemoryLimit},
    {"\nFatal error: ", "Out of memory", End::MemoryLimit},
    {"\nFatal error: ", "Maximum execution time of ", End::TimeLimit},
    {"\nFatal error: ", "Maximum call stack size of ", End::DepthLimit},
    {"\nFatal error: Uncaught Error: ", "Maximum call stack size of ", End::DepthLimit},
}};

constexpr std::string_view kTraceLine = "---- TRACE ";

std::string_view line_at(std::string_view text, std::size_t start) {
  return text.substr(start, text.find('\n', start) - start);
}

// An uncaught error ends its first line with "in <file>:<line>".
Diagnostic read_error_line(std::string_view line) {
  if (std::optional<Diagnostic> diagnostic = parse_diagnostic(line)) return *diagnostic;
  const std::string number(line.substr(line.rfind(':') + 1));
  return {std::string(line.substr(0, line.rfind(" in "))),
          static_cast<std::uint32_t>(std::strtoul(number.c_str(), nullptr, 10))};
}

}  // namespace

std::string describe_failure(const Outcome& outcome) {
  if (outcome.end != End::Finished) return outcome.message;
  const std::string words = outcome.errors + "\n" + outcome.output;
  const std::string_view trimmed = support::trim(words);
  const std::string_view first = trimmed.substr(0, std::min<std::size_t>(trimmed.find('\n'), 200));
  return fmt::format("exit status {}, {}", outcome.exit_code,
                     first.empty() ? "no output" : fmt::format("\"{}\"", first));
}

std::string_view line_with(const Outcome& outcome, std::string_view words) {
  for (const std::string_view text : {std::string_view(outcome.output), {outcome.errors}}) {
    const std::size_t start = text.find(words);
    if (start != std::string_view::npos) return line_at(text, start);
  }
  return {};
}

std::string_view ini_syntax_error(const Outcome& outcome) {
  constexpr std::string_view kStart = "PHP:  ";
  // It comes before all else, and what follows may be a long log.
  const std::string_view start = std::string_view(outcome.errors).substr(0, 4096);
  const std::size_t at = start.find("PHP:  syntax error");
  return at == std::string_view::npos ? "" : line_at(start, at + kStart.size());
}

std::string fatal_errors_in(const Outcome& outcome) {
  std::string_view error = line_with(outcome, "Fatal error: ");
  if (error.empty()) error = line_with(outcome, "Parse error: ");
  return error.empty() || outcome.exit_code != 255 ? "" : fmt::format("{}\n", error);
}

void read_last_words(Outcome& outcome) {
  // Far past memory_limit, some versions give no fatal error, but leave at once.
  constexpr int kStatusAtHardLimit = 137;
  if (const std::size_t at = outcome.errors.rfind("Hard memory limit of ");
      at != std::string::npos && outcome.end == End::Finished &&
      outcome.exit_code == kStatusAtHardLimit) {
    outcome.end = End::MemoryLimit;
    outcome.message = line_at(outcome.errors, at);
    return;
  }
  // The stack trace of a runaway recursion can itself be more output than is allowed.
  const bool died = outcome.end == End::Finished && outcome.exit_code == 255;
  if (!died && outcome.end != End::OutputLimit) return;
  // The settings may have kept the error out of the output.
  const std::string unshown = "\n" + outcome.fatal_errors;
  for (const std::string_view text : {std::string_view(outcome.output), {unshown}}) {
    const bool is_shown = text.data() != unshown.data();
    for (const LastWords& words : kLastWords) {
      const std::size_t at = text.find(std::string(words.prefix).append(words.start));
      if (at == std::string::npos) continue;
      const std::string_view line = line_at(text, at + words.prefix.size());
      if (words.end == End::SyntaxError &&
          (at != 0 || !is_shown || support::contains(line, "eval()'d")))
        continue;
      Diagnostic error = read_error_line(line);
      outcome.end = words.end;
      outcome.message = std::move(error.text);
      outcome.line = error.line;
      outcome.has_told_why = is_shown;
      return;
    }
  }
}

bool may_not_have_compiled(const Outcome& outcome) {
  if (outcome.exit_code != 255) return false;
  const std::string output = without_diagnostics(outcome.output);
  return outcome.end == End::SyntaxError ||
         (output.starts_with("\nFatal error: ") && !output.starts_with("\nFatal error: Uncaught"));
}

JitActivity read_trace_log(std::string_view errors) {
  JitActivity jit;
  bool is_side_trace = false;
  std::string_view start;  // such as "Cart::total() /srv/Cart.php:12"
  std::set<std::string_view> functions;
  std::set<std::string_view> files;
  for (std::size_t at = errors.find(kTraceLine); at != std::string_view::npos;
       at = errors.find(kTraceLine, at + 1)) {
    const std::string_view line = line_at(errors, at);
    if (support::contains(line, " start (")) {
      is_side_trace = support::contains(line, " start (side trace");
      start = line.substr(std::min(line.find(") "), line.size()));
      start = start.substr(0, start.rfind(':'));
    } else if (line.ends_with(" compiled")) {
      ++(is_side_trace ? jit.side_traces : jit.root_traces);
      if (is_side_trace) continue;
      functions.insert(start);
      files.insert(start.substr(std::min(start.find("() "), start.size())));
    }
  }
  jit.functions = functions.size();
  jit.files = files.size();
  jit.ran = jit.root_traces > 0;
  return jit;
}

std::string without_trace_log(std::string_view errors) {
  std::string rest;
  for (std::size_t at = errors.find(kTraceLine); at != std::string_view::npos;
       at = errors.find(kTraceLine)) {
    rest += errors.substr(0, at);
    const std::string_view line = line_at(errors, at);
    errors.remove_prefix(std::min(errors.size(), at + line.size() + 1));
    // A blank line follows the end of each trace.
    if (!support::contains(line, " start (") && errors.starts_with('\n')) errors.remove_prefix(1);
  }
  return rest.append(errors);
}

}  // namespace offtrace::harness::php
