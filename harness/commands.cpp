#include "harness/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/text.h"

namespace offtrace::harness {
namespace {

// A line with any other word may hold a result as well.
const Pattern& measurements() {
  static const Pattern kPattern(
      R"((?i)^(?=.*\d)(?=.*[a-z])(?:[\W\d]|(?<![a-z])(?:time|duration|memory|elapsed|took|finished|)"
      R"(in|peak|usage|used|total|seconds?|minutes?|bytes|m?s|m|[kmg]i?b)(?![a-z]))++$)");
  return kPattern;
}

// PHP prints it, logs it or both, as php.ini says.
std::string line_with(const Outcome& outcome, std::string_view words) {
  for (const std::string* text : {&outcome.output, &outcome.errors}) {
    const std::size_t start = text->find(words);
    if (start != std::string::npos) return text->substr(start, text->find('\n', start) - start);
  }
  return {};
}

}  // namespace

std::optional<Doubt> failure_of_command(const Outcome& reference) {
  constexpr std::size_t kShown = 300;
  const auto failure = [](std::string_view detail, std::string_view hint = {}) {
    return Doubt{Reason::FailsAnyway, fmt::format("{}{}", detail.substr(0, kShown), hint)};
  };
  const std::string unloadable = line_with(reference, "Unable to load dynamic library");
  if (!unloadable.empty())
    return failure("an extension is missing: " + unloadable.substr(0, unloadable.find(" (")));
  if (reference.exit_code == 0) return std::nullopt;
  std::string error = line_with(reference, "Fatal error: ");
  if (error.empty()) error = line_with(reference, "Parse error: ");
  if (reference.exit_code == 255 && !error.empty()) {
    const bool lacks =
        support::contains(error, "undefined function") || support::contains(error, "\" not found");
    return failure(error, lacks ? " (is an extension missing?)" : "");
  }
  // A suite with a failing test has run the others.
  if (reference.exit_code != 255 && !support::trim(reference.output).empty()) return std::nullopt;
  const std::string_view said = support::trim(reference.errors);
  return failure(fmt::format("it exits with {}{}{}", reference.exit_code, said.empty() ? "" : ": ",
                             said.substr(0, said.find('\n'))));
}

bool differ_only_in_measurements(std::span<const Run> runs) {
  const auto sifted = [](Outcome outcome) {
    leave_out({&measurements(), 1}, outcome);
    return outcome;
  };
  const Outcome reference = sifted(runs.front().outcome);
  return std::ranges::all_of(
      runs, [&](const Run& run) { return same_behaviour(reference, sifted(run.outcome)); });
}

Subject quietened(Subject subject, const Judgement& divergence) {
  constexpr std::size_t kLongest = 2000;  // PCRE2 refuses a pattern that is far longer
  const Parting parting = divergence.parting.value_or(Parting());
  std::set<std::string> added;
  for (const std::string& line : divergence.noisy_lines) {
    if (line.empty() || line.size() > kLongest) continue;
    Pattern like = measurements().matches(line) ? measurements() : Pattern::like_line(line);
    const bool hides_bug =
        like.matches(parting.expected.value_or("")) || like.matches(parting.actual.value_or(""));
    if (!hides_bug && added.insert(like.text()).second) subject.ignored.push_back(std::move(like));
  }
  return subject;
}

std::vector<std::string> loaded_files(Target& target, Subject subject, const Limits& limits) {
  subject.prelude += at_end_of_request(
      R"(offtrace_note(implode("\0", array_diff(get_included_files(), [__FILE__])) . "\0");)");
  const std::string notes = target.run(subject, {}, {.limits = limits}).notes;
  std::vector<std::string> paths;
  std::set<std::string_view> seen = {""};
  for (const std::string_view path : support::split(notes, '\0')) {
    if (seen.insert(path).second) paths.emplace_back(path);
  }
  return paths;
}

std::string php_literal(std::string_view text) {
  return "'" + support::replace_all(support::replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

// The inner one comes after those of the program.
std::string at_end_of_request(std::string_view code) {
  return fmt::format(
      "register_shutdown_function(fn () => register_shutdown_function(function () {{ {} }}));\n",
      code);
}

}  // namespace offtrace::harness
