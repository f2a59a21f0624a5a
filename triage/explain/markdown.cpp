#include "triage/explain/markdown.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "support/process.h"
#include "support/text.h"

namespace offtrace::triage {
namespace {

using support::join;

constexpr std::size_t kOutputShown = 4000;

// The fence is longer than any run of backticks inside it.
std::string fenced(std::string_view bytes, std::string_view language = "") {
  std::string text = support::printable(bytes);
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  std::string fence = "```";
  while (support::contains(text, fence)) fence += '`';
  return fmt::format("\n{0}{1}\n{2}{0}\n", fence, language, text);
}

// For text that a program or a sanitizer may have had a hand in.
std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char letter : support::printable(bytes)) {
    if (support::contains("\\`*_[]<>&#|~", {&letter, 1})) text += '\\';
    text += letter == '\n' ? ' ' : letter;
  }
  return text;
}

// What stands between a pair of backticks is shown as it is.
std::string escaped_but_for_code(std::string_view bytes) {
  const std::vector<std::string_view> parts = support::split(bytes, '`');
  if (parts.size() % 2 == 0) return escaped(bytes);
  std::string text;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const bool is_code =
        index % 2 == 1 && !parts[index].empty() && !support::contains(parts[index], "\n");
    text += is_code ? fmt::format("`{}`", support::printable(parts[index])) : escaped(parts[index]);
  }
  return text;
}

// Long outputs are shown from the line where they part.
std::string excerpt(std::string_view output, std::string_view other) {
  if (std::max(output.size(), other.size()) <= kOutputShown) return std::string(output);
  const auto parting = std::mismatch(output.begin(), output.end(), other.begin(), other.end());
  const std::size_t at = parting.first - output.begin();
  const std::size_t start =
      std::max(output.substr(0, at).rfind('\n') + 1, at - std::min(at, kOutputShown / 8));
  return fmt::format("{}{}{}", start > 0 ? "[...]\n" : "", output.substr(start, kOutputShown / 4),
                     output.size() > start + kOutputShown / 4 ? "\n[...]" : "");
}

std::string capitalised(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string warning_for(const Bug& bug) {
  const harness::Family& family = bug.target.family;
  if (!family.disclaimer.empty()) return fmt::format("\n> {}\n", family.disclaimer);
  return security_warning(family, bug.reduction.judgement.kind, bug.exposure);
}

std::string description(const Bug& bug) {
  const harness::Judgement& judgement = bug.reduction.judgement;
  const harness::Outcome& expected = judgement.reference();
  const harness::Outcome& actual = judgement.failing().outcome;
  std::string text = "\n### Description\n";
  text += "\nThe following code:\n" + fenced(bug.reduction.best.subject.script, "php");
  for (const auto& [name, code] : bug.reduction.best.subject.files)
    text += fmt::format("\nWith this beside it, as {}:\n{}", escaped(name), fenced(code, "php"));
  text += "\nRun with:\n" + fenced(bug.command);
  const Contrast contrast = contrast_in(judgement);
  const std::string where = contrast.stream.empty() ? "output" : "on " + escaped(contrast.stream);
  const bool is_shown = contrast.actual != contrast.expected;
  text += is_shown ? fmt::format("\nResulted in this {}:\n{}", where, fenced(contrast.actual))
                   : "\nPrinted what it should.\n";
  if (actual.end != harness::End::Finished || actual.exit_code != expected.exit_code) {
    text += "\nAnd ended like this:\n" +
            fenced(judgement.detail + "\n" + actual.errors.substr(0, kOutputShown) +
                   join(actual.backtrace, "\n"));
  }
  if (!is_shown)
    return text + fmt::format("\nBut I expected it to end as it does with {}.\n",
                              bug.target.family.reference);
  return text + fmt::format("\nBut I expected this {} instead, which {} prints:\n{}", where,
                            bug.target.family.reference, fenced(contrast.expected));
}

// A change that makes the program right says more than one that does not, and a narrow one the
// most.
std::set<std::string> most_telling(const std::vector<Observation>& experiments) {
  constexpr std::size_t kVariationsShown = 3;
  std::multimap<std::optional<double>, std::string, std::greater<>> ranked;
  std::set<std::string> settings;
  for (const Observation& each : experiments) {
    if (!each.weight) settings.insert(each.topic);
    if (each.weight && each.result == harness::Result::Right)
      ranked.emplace(each.weight, each.topic);
  }
  std::set<std::string> topics;
  for (auto each = ranked.begin(); each != ranked.end() && topics.size() < kVariationsShown; ++each)
    topics.insert(each->second);
  topics.merge(settings);
  return topics;
}

std::string analysis(const Bug& bug) {
  const harness::Bisection& bisection = bug.diagnosis.bisection;
  std::string text;
  for (const std::string& line : what_matters(bug)) text += "- " + line + "\n";
  if (!text.empty()) text.insert(0, "\n### What matters\n\nEach result is that of a run.\n\n");
  if (!bisection.trace_listing.empty()) {
    text += fmt::format("\nTrace {} is the first with which it goes wrong:\n{}",
                        bisection.first_bad_trace, fenced(bisection.trace_listing));
  }
  if (!bisection.wrong_exit.empty())
    text += "\nThe first wrong exit:\n" + fenced(bisection.wrong_exit);
  return text;
}

std::string environment(const Bug& bug) {
  const harness::TargetInfo& target = bug.target;
  return fmt::format("\n### {}\n{}\n### Operating System\n\nLinux {}\n",
                     target.family.version_heading, fenced(bug.version_text),
                     target.processor.empty() ? support::this_processor() : target.processor);
}

std::string results_line(std::string_view topic, std::span<const std::string> wrong,
                         std::span<const std::string> right) {
  std::vector<std::string> parts;
  if (!right.empty()) parts.push_back("right " + join(right, ", "));
  if (!wrong.empty()) parts.push_back("still wrong " + join(wrong, ", "));
  return fmt::format("{}: {}.", topic, join(parts, "; "));
}

}  // namespace

Contrast contrast_in(const harness::Judgement& divergence) {
  const harness::Outcome& expected = divergence.reference();
  const harness::Outcome& actual = divergence.failing().outcome;
  const auto of = [](std::string stream, const std::string& right, const std::string& wrong) {
    return Contrast{std::move(stream), excerpt(right, wrong), excerpt(wrong, right)};
  };
  if (actual.output != expected.output || actual.end != harness::End::Finished ||
      divergence.differences.empty())
    return of("", expected.output, actual.output);
  if (actual.errors != expected.errors) return of("standard error", expected.errors, actual.errors);
  const harness::Difference& first = divergence.differences.front();
  return of(first.channel, first.expected.value_or(""), first.actual.value_or(""));
}

std::string title_of(const Bug& bug) {
  return capitalised(with_place(bug.diagnosis.signature.summary, bug.diagnosis.suspects));
}

std::string title_line(std::string title) {
  return fmt::format("# {}\n", escaped_but_for_code(capitalised(std::move(title))));
}

std::vector<std::string> what_matters(const Bug& bug) {
  const std::vector<Observation>& experiments = bug.diagnosis.experiments;
  const harness::Bisection& bisection = bug.diagnosis.bisection;
  std::vector<std::string> lines;
  if (bisection.affected_versions.size() + bisection.unaffected_versions.size() > 1) {
    const auto on_each = [](std::vector<std::string> names) {
      for (std::string& name : names) name = "on " + escaped(name);
      return names;
    };
    lines.push_back(results_line("The version", on_each(bisection.affected_versions),
                                 on_each(bisection.unaffected_versions)));
  }
  std::set<std::string> topics = most_telling(experiments);
  for (auto first = experiments.begin(); first != experiments.end(); ++first) {
    const auto has_topic = [&](const Observation& each) { return each.topic == first->topic; };
    if (topics.erase(first->topic) == 0) continue;
    std::vector<std::string> wrong;
    std::vector<std::string> right;
    for (auto each = first; each != experiments.end(); ++each) {
      // Like expressions on one line share a topic.
      std::vector<std::string>& changes = each->result == harness::Result::Wrong ? wrong : right;
      if (has_topic(*each) && std::ranges::count(changes, each->change) == 0)
        changes.push_back(each->change);
    }
    lines.push_back(results_line(first->topic, wrong, right));
  }
  return lines;
}

std::string security_warning(const harness::Family& family, harness::Kind kind,
                             const Exposure& exposure) {
  const std::string risk = security_risk(family, kind, exposure);
  if (risk.empty()) return {};
  return fmt::format("\n> {} See PHP's security policy: <{}>\n", risk, family.security_policy);
}

std::string where_to_look(std::span<const Suspect> suspects) {
  constexpr std::size_t kSourcesShown = 2;
  std::string rows;
  std::string sources;
  for (const Suspect& suspect : suspects) {
    const harness::CodePlace& place = suspect.place;
    rows += fmt::format("| {} | {} | {} |\n", escaped(suspect.where()), suspect.evidence(),
                        suspect.jumps ? fmt::format("{:.0f}%", 100 * suspect.share) : "");
    if (!place.source.empty() && &suspect < suspects.data() + kSourcesShown)
      sources += fmt::format("\nIn {}:\n{}", escaped(place.function), fenced(place.source, "c"));
  }
  if (rows.empty()) return {};
  return "\n### Where to look\n\nThe likeliest comes first. A branch is listed if the program is "
         "right, or at least changes, while that is held one way.\n\n| Place in PHP | Evidence | "
         "Ordinary programs that go this way |\n|---|---|--:|\n" +
         rows + sources;
}

// Their programs are left out, since one that crashes is not for every reader.
std::string other_symptoms(std::span<const Witness> witnesses) {
  std::set<Severity> told = {witnesses.front().severity()};
  std::string lines;
  for (const Witness& witness : witnesses) {
    if (told.insert(witness.severity()).second)
      lines += fmt::format("- {}: witnesses/{}.json\n", name_of(witness.severity()),
                           escaped(witness.id));
  }
  if (told.contains(Severity::Crash) && !lines.empty())
    lines += "\nA crash that a real application can run into may be a security bug.\n";
  return lines.empty()
             ? ""
             : "\n### Other symptoms\n\nPrograms with the same cause also give:\n\n" + lines;
}

std::string report_markdown(const Bug& bug) {
  const std::string priority =
      bug.low_priority.empty()
          ? ""
          : fmt::format("\n> php-src gives such bugs a low priority: {}.\n", bug.low_priority);
  return title_line(title_of(bug)) + warning_for(bug) + priority + description(bug) +
         analysis(bug) + where_to_look(bug.diagnosis.suspects) + environment(bug);
}

}  // namespace offtrace::triage
