#include "cli/terminal/owner_summary.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/oracle/evidence.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using harness::Mode;
using harness::Safety;
using nlohmann::ordered_json;
using support::counted;

constexpr std::size_t kStepsShown = 12;

std::string_view word_for(Safety safety) {
  return std::array{"safe", "wrong", "undecided"}.at(static_cast<std::size_t>(safety));
}

std::string_view title_of(Mode mode) {
  return mode == Mode::Optimizer ? "opcache alone"
         : mode == Mode::Tracing ? "the tracing JIT"
                                 : "the function JIT";
}

std::string speed_text(const harness::Judged& judged, Mode mode) {
  if (mode == Mode::Optimizer || !judged.speeds.contains(mode)) return {};
  const auto [share, uncertainty] = judged.speeds.at(mode);
  const double change = 100 * std::abs(share - 1);
  const std::string text = fmt::format(", and takes {:.0f}% {} processor time than opcache alone",
                                       change, share < 1 ? "less" : "more");
  if (!uncertainty)
    return text + fmt::format(" in a single run; --modes {} says how sure that is", name_of(mode));
  return text + fmt::format(", give or take {:.0f}{}", std::ceil(100 * *uncertainty),
                            change <= 100 * *uncertainty ? ": no clear difference" : "");
}

// Its first run has the user's own thresholds, or PHP's.
std::string compiled_text(const harness::Judgement& judgement) {
  const auto tracing = std::ranges::find_if(
      judgement.runs, [](const auto& run) { return run.configuration.mode == Mode::Tracing; });
  const harness::Audit* audit = audit_in(judgement.runs);
  if (tracing == judgement.runs.end() || audit == nullptr || judgement.reference().has_children)
    return {};
  const harness::JitActivity& jit = tracing->outcome.jit;
  return fmt::format("  as it would run, the tracing JIT compiles parts of {}, in {} of the {}\n",
                     counted(jit.functions, "function"), jit.files,
                     counted(audit->loaded_files, "file"));
}

// Until a reset, each deploy leaves the old code in the buffer.
std::uint64_t deploys_to_fill(const harness::Capacity& capacity) {
  return capacity.limit / std::max<std::uint64_t>(capacity.demand, 1);
}

std::string capacity_text(const harness::Capacity& capacity) {
  const std::uint64_t deploys = deploys_to_fill(capacity);
  return fmt::format(
      "  once all is hot, it needs {} of the {} {} of {}: {}\n", capacity.demand, capacity.limit,
      capacity.unit, capacity.setting,
      deploys == 0 ? "that runs out without any deploy, and the rest stays interpreted"
                   : fmt::format("that runs out after {} of all files, unless opcache is reset",
                                 counted(deploys, "deploy")));
}

// Without bodies and headers, which may hold passwords.
std::vector<std::string> steps_of(const harness::Subject& subject) {
  std::vector<std::string> steps;
  std::ranges::transform(subject.web_requests, std::back_inserter(steps),
                         [](const auto& step) { return support::printable(step.heading()); });
  return steps;
}

}  // namespace

std::string summary_text(const harness::Judged& judged) {
  if (judged.safeties.empty()) return {};
  std::string text = "\nFor this command:\n";
  for (const auto& [mode, safety] : judged.safeties) {
    text += fmt::format("  {} {}{}\n", title_of(mode),
                        safety == Safety::Safe ? "is safe"
                        : safety == Safety::Wrong
                            ? "goes wrong"
                            : fmt::format("has no verdict; --modes {} gives it one", name_of(mode)),
                        safety == Safety::Safe ? speed_text(judged, mode) : "");
  }
  const bool is_timed = support::contains(text, "processor time");
  return text +
         (is_timed ? "  those times include compiling, which a server that goes on running does "
                     "only once\n"
                   : "") +
         compiled_text(judged.judgement);
}

ordered_json summary_json(const harness::Judged& judged) {
  ordered_json json = ordered_json::object();
  for (const auto& [mode, safety] : judged.safeties)
    json["modes"][std::string(name_of(mode))] = word_for(safety);
  for (const auto& [mode, speed] : judged.speeds) {
    const std::string name(name_of(mode));
    json["speed"][name] = speed.share;
    json["speed_uncertainty"][name] =
        speed.uncertainty ? ordered_json(*speed.uncertainty) : ordered_json();
  }
  return json;
}

std::vector<triage::junit::Case> junit_cases(const harness::Judged& judged,
                                             const std::string& report) {
  using triage::junit::Result;
  const harness::Judgement& judgement = judged.judgement;
  const std::string& name = judged.input.name;
  const Result failure = judged.is_inherited ? Result::Skipped : Result::Failure;
  if (judgement.verdict == harness::Verdict::Inconclusive)
    return {{name, Result::Error, judgement.why_inconclusive(), report}};
  if (judged.safeties.empty())
    return {{name, judgement.diverges() ? failure : Result::Pass, judgement.detail, report}};
  std::vector<triage::junit::Case> cases;
  for (const auto& [mode, safety] : judged.safeties) {
    double seconds = 0;
    for (const harness::Run& run : judgement.runs)
      seconds += run.configuration.mode == mode ? run.outcome.elapsed.count() : 0;
    cases.push_back({fmt::format("{} with {}", name, title_of(mode)),
                     safety == Safety::Safe    ? Result::Pass
                     : safety == Safety::Wrong ? failure
                                               : Result::Skipped,
                     safety == Safety::Wrong
                         ? judgement.detail
                         : std::string(word_for(safety)) + speed_text(judged, mode),
                     report, seconds});
  }
  return cases;
}

std::string soak_text(const harness::Input& input) {
  if (!input.soak) return {};
  const harness::SoakReport& soak = *input.soak;
  std::string text =
      fmt::format("  soaked for {:.0f} s: {}, {} and {}, in {}\n", soak.elapsed.count(),
                  counted(soak.requests, "request"), counted(soak.deploys, "deploy"),
                  counted(soak.resets, "reset"), counted(soak.runs, "run"));
  if (soak.has_failed) {
    const std::vector<std::string> steps = steps_of(input.subject);
    text += fmt::format(
        "  it goes wrong after {}{}{}\n",
        steps.empty() ? counted(input.subject.requests, "request") : counted(steps.size(), "step"),
        input.subject.workers > 1 ? fmt::format(" on {} workers", input.subject.workers) : "",
        steps.empty() ? "" : ":");
    for (const std::string& step : std::span(steps).first(std::min(steps.size(), kStepsShown)))
      text += fmt::format("    {}\n", step);
    if (steps.size() > kStepsShown) text += "    and more, which --json lists\n";
  }
  for (const harness::Capacity& capacity : soak.capacities) text += capacity_text(capacity);
  return text;
}

ordered_json soak_json(const harness::Input& input) {
  if (!input.soak) return ordered_json::object();
  const harness::SoakReport& soak = *input.soak;
  ordered_json json = {{"seconds", soak.elapsed.count()}, {"runs", soak.runs},
                       {"requests", soak.requests},       {"deploys", soak.deploys},
                       {"resets", soak.resets},           {"limits", ordered_json::array()}};
  for (const harness::Capacity& each : soak.capacities) {
    json["limits"].push_back({{"setting", each.setting},
                              {"unit", each.unit},
                              {"limit", each.limit},
                              {"needed", each.demand},
                              {"deploys", deploys_to_fill(each)}});
  }
  if (soak.has_failed)
    json["failure"] = {{"steps", steps_of(input.subject)},
                       {"requests", input.subject.requests},
                       {"workers", input.subject.workers}};
  return {{"soak", std::move(json)}};
}

}  // namespace offtrace::cli
