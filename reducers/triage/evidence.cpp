// A trait counts for as much as it is rare among unrelated bugs. `scripts/bench triage_hits
// triage_faults` shows what a change of weights does, and each change needs a new
// kSignatureVersion.
//
// A trait in parentheses is compared, but is left out of the summary.
#include "reducers/triage/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reducers/triage/variations.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

using support::contains;
using Traits = std::map<std::string, double>;

// By diff::Kind.
constexpr std::array<std::string_view, 5> kSymptoms = {"crash", "failed check", "wrong output",
                                                       "hang", "wrong warning"};

// Real PHP shows little of its insides, so the program's own traits decide.
void weigh_php(const Bisection& bisection, const Neighbourhood& neighbourhood,
               Signature& signature) {
  Traits& traits = signature.traits = neighbourhood.cures;
  traits.insert(neighbourhood.constructs.begin(), neighbourhood.constructs.end());
  for (const std::string& pass : bisection.passes) traits[pass] = 1;
  if (bisection.needs_register_allocation == true) {
    signature.key += " with registers";
    traits["register allocation"] = 1;
  }
  for (const auto& [cure, weight] : neighbourhood.cures) {
    if (weight >= kDecisive) signature.key += ", " + cure;
  }
}

// "fold And (nested)" is "fold (nested)": one rule serves several operations.
std::string rule_of(const std::string& rewrite) {
  const std::size_t rule = rewrite.find(" (");
  return rewrite.substr(0, rewrite.find(' ')) +
         (rule == std::string::npos ? "" : rewrite.substr(rule));
}

void scale_to_unit_length(Traits& traits) {
  double length = 0;
  for (const auto& trait : traits) length = std::hypot(length, trait.second);
  for (auto& trait : traits) trait.second /= length;
}

// What the JIT does in the wrong runs alone, which is the weightiest evidence.
Traits suspect_features(const Neighbourhood& neighbourhood) {
  constexpr double kLeastSuspicion = 0.04;
  double most = 0;
  for (const auto& feature : neighbourhood.features) most = std::max(most, feature.second);
  Traits traits;
  for (const auto& [feature, suspicion] : neighbourhood.features) {
    if (suspicion > kLeastSuspicion * most)
      traits[fmt::format("({:08x})", feature)] = std::pow(suspicion, 0.8);
  }
  scale_to_unit_length(traits);
  return traits;
}

// What it takes to get to the mistake.
Traits path_to_mistake(const Bisection& bisection, const Neighbourhood& neighbourhood) {
  Traits traits;
  for (const auto& [cure, weight] : neighbourhood.cures)
    traits[cure] = 0.05 * std::min(weight, 3.0);
  for (const auto& [construct, weight] : neighbourhood.constructs) traits[construct] = 0.2 * weight;
  for (const std::string& pass : bisection.passes) traits["the pass " + pass] = 0.1;
  // Peeling comes first in every loop, and so is the last straw for many a bug.
  if (!bisection.rewrite.empty() && !bisection.rewrite.starts_with("peel")) {
    traits["a rewrite by " + rule_of(bisection.rewrite)] = 0.65;
    traits["(" + bisection.rewrite + ")"] = 0.6;
  }
  return traits;
}

void add_wrong_exit(const std::string& shape, Traits& traits) {
  if (contains(shape, "exception")) {
    traits["(missed exception)"] = 0.8;
  } else if (contains(shape, "outer")) {
    traits["(wrong in an outer frame)"] = 0.6;
  } else if (contains(shape, "memory")) {
    traits["(wrong in the frame)"] = 0.35;
  } else if (!shape.empty()) {
    traits[contains(shape, " from ") ? "(wrong in a snapshot)" : "(wrong path)"] = 0.35;
  }
}

// The engine says what it did, which tells more than the program's looks.
void weigh_engine(const Bisection& bisection, const Neighbourhood& neighbourhood,
                  Signature& signature) {
  Traits& traits = signature.traits = path_to_mistake(bisection, neighbourhood);
  if (bisection.needs_these_registers || bisection.needs_many_registers ||
      bisection.needs_few_registers) {
    // Any change at all moves values to other registers, so its curing the bug says less.
    for (auto& trait : traits) trait.second /= 3;
  }
  if (bisection.needs_these_registers) traits["certain registers"] = 0.6;
  if (bisection.needs_many_registers) traits["enough registers"] = 0.45;
  if (bisection.needs_few_registers) traits["a shortage of registers"] = 0.45;
  add_wrong_exit(bisection.wrong_exit_shape, traits);
  traits.merge(suspect_features(neighbourhood));
  // Features are so many that two programs share fewer of them than of other traits. At this
  // length, "(any)" makes up for that.
  scale_to_unit_length(traits);
  for (auto& trait : traits) trait.second *= 2.1;
}

// Such as " that needs catch and division".
std::string heaviest(const Traits& traits) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::pair<double, std::string>> ranked;
  for (const auto& [trait, weight] : traits) {
    if (!trait.starts_with('(')) ranked.emplace_back(-weight, trait);
  }
  std::ranges::sort(ranked);
  // What is much lighter than the first is likely to be incidental.
  while (ranked.size() > kMostNamed ||
         (!ranked.empty() && ranked.back().first > ranked.front().first / 2))
    ranked.pop_back();
  std::string text;
  for (const auto& each : ranked) {
    text += (text.empty()              ? " that needs "
             : &each == &ranked.back() ? " and "
                                       : ", ") +
            each.second;
  }
  return text;
}

}  // namespace

Signature weigh_evidence(const Bisection& bisection, const Neighbourhood& neighbourhood,
                         const diff::Judgement& divergence, bool is_php) {
  const diff::Run& failing = divergence.failing();
  const std::string report = support::printable(failing.outcome.signature);
  const bool crashed = divergence.kind == diff::Kind::Crash;
  std::string summary = fmt::format("{}: {}", bisection.component,
                                    kSymptoms[static_cast<std::size_t>(divergence.kind)]);
  if (!report.empty()) summary += fmt::format(" ({})", report);
  // A bare signal, with no frames after it, says nothing about the cause.
  if (crashed && contains(report, " ")) return {.key = report, .summary = summary};

  // One wrong value may show as output, as a warning or as an endless loop, so the kind is no part
  // of the key. A crash of PHP is kept apart, because it has to be reported in private.
  Signature signature = {.key = bisection.component == "optimizer"
                                    ? "optimizer"
                                    : std::string(name_of(failing.configuration.mode))};
  if (crashed && is_php) signature.key += ", crash";
  (is_php ? weigh_php : weigh_engine)(bisection, neighbourhood, signature);
  // Two programs that show nothing in particular are alike in that.
  signature.traits["(any)"] = 1.5;
  if (divergence.kind == diff::Kind::Check) signature.traits["(" + report + ")"] = 5;
  signature.summary = summary + heaviest(signature.traits);
  return signature;
}

}  // namespace offtrace::reducers
