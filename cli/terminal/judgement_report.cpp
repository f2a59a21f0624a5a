#include "cli/terminal/judgement_report.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "cli/terminal/console.h"
#include "cli/terminal/owner_summary.h"
#include "harness/oracle/evidence.h"
#include "support/process.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using harness::Judgement;
using harness::Verdict;
using nlohmann::ordered_json;
using support::printable;
using support::valid_utf8;

constexpr std::size_t kOutputInJson = 64U << 10;
constexpr std::size_t kLineInJson = 4U << 10;
constexpr std::size_t kReportLinesShown = 12;
constexpr std::size_t kOmissionsShown = 5;

// The part of a line round byte `at`.
std::string excerpt(const std::optional<std::string>& line, std::size_t at) {
  constexpr std::size_t kBefore = 40;
  constexpr std::size_t kLength = 100;
  if (!line) return "(no more output)";
  if (line->empty()) return "(an empty line)";
  const std::size_t start = at - std::min(at, kBefore);
  const std::string_view rest = std::string_view(*line).substr(start);
  return fmt::format("{}{}{}", start > 0 ? "..." : "", printable(rest.substr(0, kLength)),
                     rest.size() > kLength ? "..." : "");
}

std::size_t first_difference(const harness::Difference& parting) {
  const std::string expected = parting.expected.value_or("");
  return std::ranges::mismatch(expected, parting.actual.value_or("")).in1 - expected.begin();
}

std::string where_runs_part(const harness::Difference& parting, harness::Mode mode, bool coloured) {
  const std::size_t at = first_difference(parting);
  const auto shown = [&](const std::optional<std::string>& line, Colour colour) {
    return coloured ? paint(colour, excerpt(line, at)) : excerpt(line, at);
  };
  return fmt::format("  at line {} of {}:\n    {:<12} {}\n    {:<12} {}\n", parting.line,
                     printable(parting.channel), "interpreter",
                     shown(parting.expected, Colour::Green), name_of(mode),
                     shown(parting.actual, Colour::Red));
}

// Plain php runs a file that holds the program. Offtrace runs a test, or what came from a pipe.
std::optional<std::string> command_to_see(const harness::Input& input,
                                          const harness::TargetProfile& profile,
                                          const harness::Configuration& failing,
                                          const harness::Outcome& reference) {
  if (profile.info.is_web_server || input.subject.servers) return std::nullopt;
  std::optional<std::string> plain = profile.plain_command(input.subject, failing, input.name);
  if (!plain) return plain;
  if (!input.test && !input.piped)
    return reference.has_children ? profile.with_children(failing, *plain) : plain;
  std::vector<std::string> words = profile.options();
  words.insert(words.begin(), {support::own_command(), "run", input.piped ? "-" : input.name,
                               "--mode", std::string(name_of(failing.mode))});
  harness::Ini ini = profile.common_ini(input.subject.detached());
  // Offtrace gives a test these by itself.
  std::erase_if(ini, [&](const auto& entry) {
    return input.subject.ini.contains(entry.first) &&
           input.subject.ini.at(entry.first) == entry.second;
  });
  ini.insert(failing.ini.begin(), failing.ini.end());
  for (std::string& word : harness::php_arguments(ini)) words.push_back(std::move(word));
  return (input.piped ? support::printf_command(*input.piped) + " | " : "") +
         support::join_command(words);
}

// Without what the program writes there anyway.
std::string start_of_report(std::string_view errors, std::string_view usual) {
  std::vector<std::string_view> lines = support::split_lines(support::trim(errors));
  std::erase_if(lines, [&](std::string_view line) {
    return !line.empty() && support::contains(usual, line);
  });
  lines.resize(std::min(lines.size(), kReportLinesShown));
  std::string text;
  for (const std::string_view line : lines) text += fmt::format("    {}\n", printable(line));
  return text;
}

std::string divergence_text(const harness::Input& input, const harness::Target& target,
                            const Judgement& judgement, bool coloured) {
  const harness::Run& failing = judgement.failing();
  const std::vector<harness::Difference>& partings = judgement.differences;
  const bool lines_part = failing.outcome.end == harness::End::Finished && !partings.empty() &&
                          partings.front().channel != harness::kStatusChannel;
  std::string text = lines_part
                         ? where_runs_part(partings.front(), failing.configuration.mode, coloured)
                         : fmt::format("  {}\n", printable(judgement.detail));
  if (judgement.kind == harness::Kind::Crash)
    text += start_of_report(failing.outcome.errors + support::join(failing.outcome.backtrace, "\n"),
                            judgement.reference().errors);
  for (const harness::Run& run : judgement.runs) {
    if (&run == &failing || !run.difference) continue;
    text += fmt::format("  also differs in {}\n", printable(describe(run.configuration)));
  }
  const std::optional<std::string> command =
      command_to_see(input, target.profile(), failing.configuration, judgement.reference());
  return command ? text + fmt::format("  to see it: {}\n", printable(*command)) : text;
}

// Agreeing on a fatal error is seldom what the user had in mind.
std::string how_all_died(const Judgement& judgement) {
  const std::string_view error = fatal_error_of(judgement.reference());
  return error.empty() || !judgement.reference().replies.empty()
             ? ""
             : fmt::format("  every run ends with: {}\n", printable(error));
}

// Of the run in which it compiled most.
const harness::JitActivity& widest_jit(const Judgement& judgement) {
  return std::ranges::max_element(judgement.runs, {},
                                  [](const harness::Run& run) { return run.outcome.jit.functions; })
      ->outcome.jit;
}

// Of a command, which may load any number.
std::size_t count_loaded_files(const harness::Input& input, const Judgement& judgement) {
  const harness::Audit* audit = audit_in(judgement.runs);
  return input.subject.is_command && audit != nullptr ? audit->loaded_files : 0;
}

std::string about_command(const harness::Input& input, const Judgement& judgement) {
  std::string text;
  if (const std::size_t files = count_loaded_files(input, judgement); files > 0) {
    const harness::JitActivity& jit = widest_jit(judgement);
    text = fmt::format("  it loads {}", support::counted(files, "file"));
    // Nothing counts the traces of several processes.
    if (judgement.reference().has_children) {
      text += ", and each php that it starts runs in the same mode\n";
    } else {
      text += fmt::format("; the tracing JIT compiled up to {}, from {} in {}\n",
                          support::counted(jit.root_traces + jit.side_traces, "trace"),
                          support::counted(jit.functions, "function"),
                          support::counted(jit.files, "file"));
    }
  }
  const harness::Outcome& reference = judgement.reference();
  if (input.subject.is_command && reference.exit_code != 0 && reference.replies.empty())
    text += fmt::format("  it fails with the JIT off too: the exit status is {}\n",
                        reference.exit_code);
  return text;
}

std::string statuses_text(const Judgement& judgement) {
  if (judgement.runs.empty() || judgement.reference().replies.empty()) return {};
  std::map<std::string, std::size_t> counts;
  for (const harness::Reply& reply : judgement.reference().replies) ++counts[reply.description()];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} ({})", status, support::counted(count, "time")));
  return fmt::format("  replies in the interpreter: {}\n", support::join(parts, ", "));
}

std::string omissions_text(const Judgement& judgement) {
  const std::span all = judgement.not_compared;
  std::string text;
  for (const harness::Omission& each : all.first(std::min(all.size(), kOmissionsShown))) {
    text += printable(fmt::format("  not compared: {}{}: {}\n",
                                  each.line == 0 ? "" : fmt::format("at line {} of ", each.line),
                                  each.where, each.why));
  }
  if (all.size() > kOmissionsShown)
    text += fmt::format("  and {} more, which --json lists\n", all.size() - kOmissionsShown);
  return text;
}

// What any verdict ends with.
std::string closing_text(const harness::Input& input, const Judgement& judgement) {
  return statuses_text(judgement) + soak_text(input) +
         (input.miss.empty() ? ""
                             : fmt::format("  every run misses the test's expectation: {}\n",
                                           printable(input.miss))) +
         omissions_text(judgement);
}

std::string doubt_text(const Judgement& judgement) {
  std::string text =
      fmt::format("{} (no evidence that {})\n", printable(judgement.why_inconclusive()),
                  name_of(row_of(judgement.reason)));
  if (!judgement.differences.empty())
    text += where_runs_part(judgement.differences.front(), judgement.failing().configuration.mode,
                            /*coloured=*/true);
  return text;
}

ordered_json differences_json(const Judgement& judgement) {
  ordered_json all = ordered_json::array();
  for (const harness::Difference& parting : judgement.differences) {
    // Of a long line, the part in which the two differ.
    const std::size_t at = first_difference(parting);
    const auto text = [&](const std::optional<std::string>& line) {
      const std::size_t start = at < kLineInJson / 2 ? 0 : at - kLineInJson / 2;
      return line ? ordered_json(valid_utf8(line->substr(start, kLineInJson))) : ordered_json();
    };
    all.push_back({{"where", valid_utf8(parting.channel)},
                   {"line", parting.line},
                   {"reference", text(parting.expected)},
                   {"other", text(parting.actual)},
                   {"mode", name_of(judgement.failing().configuration.mode)}});
  }
  return all;
}

ordered_json omissions_json(const Judgement& judgement) {
  ordered_json all = ordered_json::array();
  for (const harness::Omission& each : judgement.not_compared) {
    all.push_back({{"where", valid_utf8(each.where)}, {"why", valid_utf8(each.why)}});
    if (each.line != 0) all.back()["line"] = each.line;
  }
  return all;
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
  if (outcome.has_own_errors() && !outcome.errors.empty())
    json["stderr"] = valid_utf8(std::string_view(outcome.errors).substr(0, kOutputInJson));
  for (const auto& [path, file] : outcome.files) json["written"].push_back(valid_utf8(path));
  for (const auto& [address, bytes] : outcome.sent) json["sent_to"].push_back(valid_utf8(address));
  for (const harness::Reply& reply : outcome.replies) {
    json["replies"].push_back(
        {{"request", valid_utf8(reply.request)},
         {"status", reply.status == 0 ? ordered_json() : ordered_json(reply.status)},
         {"fatal_error", reply.had_fatal_error}});
  }
  if (run.difference) json["difference"] = name_of(*run.difference);
  if (outcome.end != harness::End::Finished) json["message"] = valid_utf8(outcome.message);
  if (outcome.end == harness::End::Crashed) {
    json["backtrace"] = outcome.backtrace;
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

int exit_status_for(const Judgement& judgement) {
  if (judgement.verdict != Verdict::Inconclusive)
    return judgement.diverges() ? kExitFound : kExitNothingFound;
  return judgement.reason == harness::Reason::SyntaxError ? kExitBadUsage : kExitInconclusive;
}

std::string report_text(const harness::Input& input, const harness::Target& target,
                        const Judgement& judgement) {
  const std::string place = printable(input.location(judgement.line));
  switch (judgement.verdict) {
    case Verdict::Agree:
      return fmt::format("{}: {} ({})\n{}", place, paint(Colour::Green, "agree"),
                         judgement.jit_ran() ? "JIT code ran" : "but no JIT code ran",
                         how_all_died(judgement) + about_command(input, judgement) +
                             closing_text(input, judgement));
    case Verdict::Diverge:
      return fmt::format("{}: {} ({}) on {}, in {}\n{}", place, paint(Colour::Red, "diverge"),
                         name_of(judgement.kind), target.info().name,
                         printable(describe(judgement.failing().configuration)),
                         divergence_text(input, target, judgement, /*coloured=*/true) +
                             about_command(input, judgement) + closing_text(input, judgement));
    case Verdict::Inconclusive:
      return fmt::format("{}: {}: {}", place, paint(Colour::Yellow, "inconclusive"),
                         doubt_text(judgement) + closing_text(input, judgement));
  }
  return {};
}

std::string evidence_text(const harness::Input& input, const harness::Target& target,
                          const Judgement& judgement) {
  return divergence_text(input, target, judgement, /*coloured=*/false);
}

ordered_json report_json(const harness::Input& input, const harness::Target& target,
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
    harness::Environment environment = input.subject.environment;
    environment.insert(info.environment.begin(), info.environment.end());
    json["env"] = environment;
    json["wrapper"] = info.wrapper;
  }
  if (judgement.verdict == Verdict::Inconclusive) {
    json["reason"] = name_of(judgement.reason);
    json["row"] = name_of(row_of(judgement.reason));
  }
  if (judgement.verdict != Verdict::Agree) json["detail"] = valid_utf8(judgement.detail);
  if (judgement.line != 0) json["line"] = input.line_in_file(judgement.line);
  json["jit_ran"] = judgement.jit_ran();
  if (judgement.diverges() || !judgement.differences.empty())
    json["differences"] = differences_json(judgement);
  json["not_compared"] = omissions_json(judgement);
  if (!input.miss.empty()) json["expectation_missed"] = valid_utf8(input.miss);
  if (const std::size_t files = count_loaded_files(input, judgement); files > 0) {
    const harness::JitActivity& jit = widest_jit(judgement);
    json["compiled"] = {{"loaded_files", files},
                        {"files", jit.files},
                        {"functions", jit.functions},
                        {"traces", jit.root_traces + jit.side_traces}};
  }
  json.update(soak_json(input));
  json["runs"] = ordered_json::array();
  for (const harness::Run& run : judgement.runs) json["runs"].push_back(run_json(run));
  return json;
}

}  // namespace offtrace::cli
