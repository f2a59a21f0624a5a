#include "cli/judgement_report.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/console.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using harness::Judgement;
using harness::Verdict;
using nlohmann::ordered_json;
using support::printable;
using support::valid_utf8;

constexpr std::size_t kOutputInJson = 64U << 10;
constexpr std::size_t kReportLinesShown = 12;

// The line of `output` that holds byte `at`, cut to the part around it.
std::string excerpt(std::string_view output, std::size_t at) {
  constexpr std::size_t kBefore = 40;
  constexpr std::size_t kLength = 100;
  const std::size_t line_start = output.substr(0, at).rfind('\n') + 1;
  if (line_start == output.size()) return "(no more output)";
  const std::size_t start = std::max(line_start, at - std::min(at, kBefore));
  const std::string_view rest = output.substr(start, output.find('\n', start) - start);
  return fmt::format("{}{}{}", start > line_start ? "..." : "", printable(rest.substr(0, kLength)),
                     rest.size() > kLength ? "..." : "");
}

std::string where_outputs_part(const Judgement& judgement, bool coloured) {
  const harness::Run& failing = judgement.failing();
  const std::string_view expected = judgement.reference().output;
  const std::string_view actual = failing.outcome.output;
  const auto* parting =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first;
  const std::size_t at = parting - expected.begin();
  // A warning starts with an empty line, and its text says more.
  const auto telling = [&](std::string_view output, Colour colour) {
    const bool blank = output.substr(at).starts_with('\n') && (at == 0 || output[at - 1] == '\n');
    const std::string line =
        excerpt(output, blank && judgement.kind == harness::Kind::Diagnostic ? at + 1 : at);
    return coloured ? paint(colour, line) : line;
  };
  return fmt::format("  at line {} of the output:\n    {:<12} {}\n    {:<12} {}\n",
                     1 + std::count(expected.begin(), parting, '\n'), "interpreter",
                     telling(expected, Colour::Green), name_of(failing.configuration.mode),
                     telling(actual, Colour::Red));
}

std::string start_of_report(std::string_view errors) {
  std::vector<std::string_view> lines = support::split_lines(support::trim(errors));
  lines.resize(std::min(lines.size(), kReportLinesShown));
  std::string text;
  for (const std::string_view line : lines) text += fmt::format("    {}\n", printable(line));
  return text;
}

std::string divergence_text(const Input& input, const harness::Target& target,
                            const Judgement& judgement, bool coloured) {
  const harness::Run& failing = judgement.failing();
  const bool outputs_part = failing.outcome.end == harness::End::Finished &&
                            failing.outcome.output != judgement.reference().output;
  std::string text = outputs_part ? where_outputs_part(judgement, coloured)
                                  : fmt::format("  {}\n", printable(judgement.detail));
  if (judgement.kind == harness::Kind::Crash) text += start_of_report(failing.outcome.errors);
  for (const harness::Run& run : judgement.runs) {
    if (&run == &failing || !run.difference) continue;
    text += fmt::format("  also differs in {}\n", printable(describe(run.configuration)));
  }
  const std::optional<std::string> command = target.profile().plain_command(
      input.subject, failing.configuration,
      input.subject.origin.empty() ? std::string(harness::kProgramName) : input.name);
  return command ? text + fmt::format("  to see it: {}\n", printable(*command)) : text;
}

ordered_json run_json(const harness::Run& run) {
  const harness::Outcome& outcome = run.outcome;
  ordered_json json = {
      {"mode", name_of(run.configuration.mode)},
      {"ini", run.configuration.ini},
      {"end", name_of(outcome.end)},
      {"exit_code", outcome.exit_code},
      {"output", valid_utf8(std::string_view(outcome.output).substr(0, kOutputInJson))},
      {"output_bytes", outcome.output.size()},
      {"jit_ran", outcome.jit.ran},
      {"root_traces", outcome.jit.root_traces},
      {"side_traces", outcome.jit.side_traces},
      {"seconds", outcome.elapsed.count()}};
  if (run.difference) json["difference"] = name_of(*run.difference);
  if (outcome.end != harness::End::Finished) json["message"] = valid_utf8(outcome.message);
  if (outcome.end == harness::End::Crashed) {
    json["report"] = valid_utf8(std::string_view(outcome.errors).substr(0, kOutputInJson));
  }
  return json;
}

}  // namespace

std::string short_verdict(const Judgement& judgement) {
  switch (judgement.verdict) {
    case Verdict::Agree: return "agree";
    case Verdict::Diverge:
      return fmt::format("diverge ({}, {})", name_of(judgement.kind),
                         name_of(judgement.failing().configuration.mode));
    case Verdict::Inconclusive: return fmt::format("inconclusive ({})", name_of(judgement.reason));
  }
  return {};
}

std::string report_text(const Input& input, const harness::Target& target,
                        const Judgement& judgement) {
  const std::string place = printable(input.location(judgement.line));
  switch (judgement.verdict) {
    case Verdict::Agree:
      return fmt::format("{}: {} ({})\n", place, paint(Colour::Green, "agree"),
                         judgement.jit_ran() ? "JIT code ran" : "but no JIT code ran");
    case Verdict::Diverge:
      return fmt::format("{}: {} ({}) on {}, in {}\n{}", place, paint(Colour::Red, "diverge"),
                         name_of(judgement.kind), target.info().name,
                         printable(describe(judgement.failing().configuration)),
                         divergence_text(input, target, judgement, /*coloured=*/true));
    case Verdict::Inconclusive:
      return fmt::format("{}: {}: {}\n", place, paint(Colour::Yellow, "inconclusive"),
                         printable(labelled(name_of(judgement.reason), judgement.detail)));
  }
  return {};
}

std::string evidence_text(const Input& input, const harness::Target& target,
                          const Judgement& judgement) {
  return divergence_text(input, target, judgement, /*coloured=*/false);
}

ordered_json report_json(const Input& input, const harness::Target& target,
                         const Judgement& judgement) {
  const harness::TargetInfo& info = target.info();
  ordered_json json = {{"file", valid_utf8(input.name)},
                       {"target", info.name},
                       {"verdict", name_of(judgement.verdict)}};
  if (!info.path.empty()) json["php"] = valid_utf8(info.path);
  if (judgement.diverges()) {
    json["kind"] = name_of(judgement.kind);
    json["mode"] = name_of(judgement.failing().configuration.mode);
    json["ini"] = judgement.failing().configuration.ini;
    json["common_ini"] = target.profile().common_ini(input.subject);
    json["env"] = info.environment;
    json["wrapper"] = info.wrapper;
  }
  if (judgement.verdict == Verdict::Inconclusive) json["reason"] = name_of(judgement.reason);
  if (judgement.verdict != Verdict::Agree) json["detail"] = valid_utf8(judgement.detail);
  if (judgement.line != 0) json["line"] = input.line_in_file(judgement.line);
  json["jit_ran"] = judgement.jit_ran();
  for (const harness::Run& run : judgement.runs) json["runs"].push_back(run_json(run));
  return json;
}

}  // namespace offtrace::cli
