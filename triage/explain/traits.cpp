#include "triage/explain/traits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"
#include "triage/experiments/variations.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using support::contains;
using tuning::kDecisive;
using tuning::kMiddling;
using tuning::kTelling;
using Traits = std::map<std::string, double>;

// Every signature has this trait: two programs that show nothing in particular are alike in that.
constexpr const char* kAnyBug = "(any)";

// Where a target shows little of its insides, the program's own traits decide.
void weigh_by_program(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                      Signature& signature) {
  Traits& traits = signature.traits = neighbourhood.removals;
  traits.insert(neighbourhood.constructs.begin(), neighbourhood.constructs.end());
  for (const std::string& pass : bisection.passes) traits[pass] = kMiddling;
  if (bisection.needs_register_allocation == true) {
    signature.key += " with registers";
    traits["register allocation"] = kMiddling;
  }
  for (const auto& [removal, weight] : neighbourhood.removals) {
    if (weight >= kDecisive) signature.key += ", " + removal;
  }
  traits[kAnyBug] = tuning::kBroad;
}

// "fold And (nested)" is "fold (nested)": one rule serves several operations.
std::string rule_of(const std::string& rewrite) {
  const std::size_t rule = rewrite.find(" (");
  return rewrite.substr(0, rewrite.find(' ')) +
         (rule == std::string::npos ? "" : rewrite.substr(rule));
}

// What the JIT does in the wrong runs alone. All of that together is as one decisive trait.
Traits suspect_features(const Neighbourhood& neighbourhood) {
  double length = 0;
  for (const auto& feature : neighbourhood.features) length = std::hypot(length, feature.second);
  Traits traits;
  for (const auto& [feature, suspicion] : neighbourhood.features)
    traits[fmt::format("({:08x})", feature)] = kDecisive * suspicion / length;
  return traits;
}

// Any change at all moves values to other registers. So if those matter, the program's looks and
// the first bad rewrite say nothing.
Traits needs_of(const harness::Bisection& bisection, const Neighbourhood& neighbourhood) {
  Traits traits;
  if (bisection.needs_these_registers) traits["certain registers"] = kTelling;
  if (bisection.needs_many_registers) traits["enough registers"] = kTelling;
  if (bisection.needs_few_registers) traits["a shortage of registers"] = kTelling;
  if (!traits.empty()) return traits;
  traits = neighbourhood.constructs;
  for (const auto& [removal, weight] : neighbourhood.removals) {
    if (weight >= kDecisive) traits[removal] = weight;
  }
  // Peeling comes first in every loop, and so is the last straw for many a bug.
  if (!bisection.rewrite.empty() && !bisection.rewrite.starts_with("peel")) {
    traits["a rewrite by " + rule_of(bisection.rewrite)] = kTelling;
    traits["(" + bisection.rewrite + ")"] = kTelling;
  }
  return traits;
}

// Few bugs lose an exception or spoil an outer frame.
void add_wrong_exit(const std::string& shape, Traits& traits) {
  if (contains(shape, "exception")) {
    traits["(missed exception)"] = kTelling;
  } else if (contains(shape, "outer")) {
    traits["(wrong in an outer frame)"] = kTelling;
  } else if (contains(shape, "memory")) {
    traits["(wrong in the frame)"] = kMiddling;
  } else if (!shape.empty()) {
    traits[contains(shape, " from ") ? "(wrong in a snapshot)" : "(wrong path)"] = kMiddling;
  }
}

// What the compiler did tells more than the program's looks.
void weigh_by_features(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                       Signature& signature) {
  Traits& traits = signature.traits = needs_of(bisection, neighbourhood);
  add_wrong_exit(bisection.wrong_exit_shape, traits);
  traits.merge(suspect_features(neighbourhood));
  // Features are so many that two programs with one cause share only some.
  traits[kAnyBug] = kDecisive;
}

// Those of a sanitizer's or valgrind's report. All of generated code looks alike.
bool has_named_frames(const std::string& report) {
  return contains(report, " in ") && !contains(report, " in generated code");
}

}  // namespace

bool has_only_wrong_lines(const harness::Judgement& divergence) {
  return divergence.kind == harness::Kind::Diagnostic &&
         std::ranges::equal(harness::diagnostics_in(divergence.reference().output),
                            harness::diagnostics_in(divergence.failing().outcome.output), {},
                            &harness::Diagnostic::text, &harness::Diagnostic::text);
}

std::string stray_warning_in(const harness::Judgement& divergence) {
  const auto right = harness::diagnostics_in(divergence.reference().output);
  for (const auto& [text, line] : harness::diagnostics_in(divergence.failing().outcome.output)) {
    if (std::ranges::count(right, text, &harness::Diagnostic::text) == 0)
      return support::printable(text);
  }
  return {};
}

std::optional<Signature> signature_of_report(const harness::Judgement& divergence) {
  const std::string report = support::printable(divergence.failing().outcome.signature);
  const bool has_place = report.starts_with("assertion ") || has_named_frames(report);
  if (divergence.kind != harness::Kind::Crash || !has_place) return std::nullopt;
  return Signature{.key = report};
}

Signature weigh_evidence(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                         const harness::Judgement& divergence, const harness::TargetInfo& target) {
  const harness::Run& failing = divergence.failing();
  const std::string report = support::printable(failing.outcome.signature);

  if (std::optional<Signature> reported = signature_of_report(divergence)) return *reported;
  // One wrong value may show as output, as a warning or as an endless loop. Traits are too weak to
  // show that a crash has that cause too.
  Signature signature = {.key = std::string(bisection.component == "optimizer"
                                                ? "optimizer"
                                                : name_of(failing.configuration.mode))};
  if (divergence.kind == harness::Kind::Crash) signature.key += " crash";
  signature.of_line = has_only_wrong_lines(divergence);
  signature.stray_warning = stray_warning_in(divergence);
  (target.reports_features ? weigh_by_features : weigh_by_program)(bisection, neighbourhood,
                                                                   signature);
  if (divergence.kind == harness::Kind::Check) signature.traits["(" + report + ")"] = kDecisive;
  return signature;
}

}  // namespace offtrace::triage
