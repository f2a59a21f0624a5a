#include "harness/model/outcome.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.h"

namespace offtrace::harness {
namespace {

// Calls `visit(diagnostic, bytes)` for each one. Its bytes include the newline at either end.
template <typename Visit>
void for_each_diagnostic(std::string_view output, Visit visit) {
  for (std::size_t start = output.find('\n'); start != std::string_view::npos;) {
    const std::size_t end = output.find('\n', start + 1);
    if (end == std::string_view::npos) return;
    const std::string_view line = output.substr(start + 1, end - start - 1);
    std::optional<Diagnostic> diagnostic;
    if (line.starts_with("Warning: ") || line.starts_with("Notice: ") ||
        line.starts_with("Deprecated: ")) {
      diagnostic = parse_diagnostic(line);
    }
    if (diagnostic) visit(*diagnostic, output.substr(start, end + 1 - start));
    start = diagnostic ? output.find('\n', end + 1) : end;
  }
}

}  // namespace

std::string_view name_of(End end) {
#define ROW(enumerator, name) name,
  static constexpr std::array kNames = {OFFTRACE_ENDS(ROW)};
#undef ROW
  return kNames[static_cast<std::size_t>(end)];
}

std::string Reply::description() const {
  return (status == 0 ? "no whole reply" : std::to_string(status)) +
         (had_fatal_error ? " with a fatal error" : "");
}

std::optional<Diagnostic> parse_diagnostic(std::string_view line) {
  constexpr std::string_view kOnLine = " on line ";
  const std::size_t on_line = line.rfind(kOnLine);
  if (on_line == std::string_view::npos) return std::nullopt;
  const std::size_t in_file = line.rfind(" in ", on_line);
  Diagnostic diagnostic{std::string(line.substr(0, in_file))};
  const char* last = line.data() + line.size();
  const auto [end, error] =
      std::from_chars(line.data() + on_line + kOnLine.size(), last, diagnostic.line);
  if (in_file == std::string_view::npos || error != std::errc() || end != last) return std::nullopt;
  return diagnostic;
}

std::vector<Diagnostic> diagnostics_in(std::string_view output) {
  std::vector<Diagnostic> found;
  for_each_diagnostic(
      output, [&](const Diagnostic& diagnostic, std::string_view) { found.push_back(diagnostic); });
  return found;
}

std::string without_diagnostics(std::string_view output) {
  std::string rest;
  const char* next = output.data();
  for_each_diagnostic(output, [&](const Diagnostic&, std::string_view bytes) {
    rest.append(next, bytes.data());
    next = bytes.data() + bytes.size();
  });
  return rest.append(next, output.data() + output.size());
}

std::string_view fatal_error_of(const Outcome& outcome) {
  if (outcome.exit_code == 255 && !outcome.fatal_errors.empty())
    return support::split_lines(outcome.fatal_errors).back();
  const std::size_t start = outcome.output.rfind("\nFatal error: ");
  if (outcome.exit_code != 255 || start == std::string::npos) return {};
  const std::string_view rest = std::string_view(outcome.output).substr(start + 1);
  return rest.substr(0, rest.find('\n'));
}

bool same_behaviour(const Outcome& left, const Outcome& right) {
  return left.end == right.end && left.exit_code == right.exit_code &&
         left.output == right.output && left.files == right.files && left.sent == right.sent &&
         left.replies == right.replies && left.fatal_errors == right.fatal_errors &&
         (!left.has_own_errors() || !right.has_own_errors() || left.errors == right.errors);
}

void leave_out(std::span<const Pattern> patterns, Outcome& outcome) {
  if (patterns.empty()) return;
  const auto sift = [&](std::string& text) {
    std::string kept;
    for (const std::string_view line : support::split_lines(text)) {
      if (std::ranges::none_of(patterns, [&](const Pattern& each) { return each.matches(line); }))
        kept.append(text, line.data() - text.data(), line.size() + 1);
    }
    text = std::move(kept);
  };
  sift(outcome.output);
  sift(outcome.errors);
  sift(outcome.fatal_errors);
  for (auto& [path, file] : outcome.files) sift(file.contents);
  for (auto& [address, bytes] : outcome.sent) sift(bytes);
}

std::string signature_of_check(std::string_view message) {
  if (message.starts_with("trace ")) {  // from the lockstep checker, and nearly all values
    return message.find(": the interpreter") == std::string_view::npos
               ? "an exit restores a wrong value"
               : "the interpreter never reaches an exit";
  }
  std::string signature;
  bool skipping = false;
  for (const char letter : message) {
    if (letter == '$' || (letter >= '0' && letter <= '9')) skipping = true;
    if (letter == ' ') skipping = false;
    if (!skipping) signature += letter;
  }
  return signature;
}

}  // namespace offtrace::harness
