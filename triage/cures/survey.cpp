#include "triage/cures/survey.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// Ordinary programs say little. Without this, to silence a wrong warning would pass for a cure.
constexpr std::string_view kNoisyProgram = R"(<?php
function complain() { echo $undefined, [][0], []['key'], []->member, 1.5 | 1, '1x' + 1, [], (bool) NAN; }
complain();
set_error_handler(fn () => throw new Exception());
try { complain(); } catch (Exception) { echo new stdClass(); })";

}  // namespace

Survey::Survey(harness::Target& target, std::span<const harness::Subject> programs) {
  for (const harness::Mode mode : {harness::Mode::Tracing, harness::Mode::Function}) {
    const std::size_t step = mode == harness::Mode::Tracing ? 1 : tuning::kSurveyStride;
    std::unordered_map<harness::Edge, int> counts;
    double total = 0;
    for (std::size_t index = 0; index < programs.size(); index += step) {
      const harness::Subject& subject = programs[index];
      const auto configuration = first_in_mode(target.profile().matrix(subject), mode);
      if (!configuration) continue;
      Specimen specimen(target, {subject, *configuration});
      if (!specimen.is_right()) continue;
      for (const harness::Edge edge : specimen.edges()) ++counts[edge];
      ++total;
      specimens_.push_back(std::move(specimen));
    }
    for (const auto& [edge, count] : counts) shares_[edge] = std::max(shares_[edge], count / total);
  }
  const auto interpret = [&](const harness::Subject& subject) {
    for (const harness::Edge edge : edges_of(target, {subject, {}}))
      interpreters_.insert({edge, harness::opposite_of(edge)});
  };
  interpret({std::string(kNoisyProgram)});
  for (std::size_t index = 0; index < programs.size(); index += tuning::kSurveyStride)
    interpret(programs[index]);
}

double Survey::share_taking(harness::Edge edge) const {
  const auto found = shares_.find(edge);
  return found == shares_.end() ? 0 : found->second;
}

bool Survey::is_needed(harness::Target& target, harness::Edge edge) const {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = needed_.find(edge); known != needed_.end()) return known->second;
  }
  bool needed = false;
  int asked = 0;
  for (const Specimen& specimen : specimens_) {
    if (!specimen.takes(edge)) continue;
    needed = specimen.block(target, edge) != Specimen::Effect::Right;
    if (needed || ++asked == tuning::kWitnesses) break;
  }
  const std::lock_guard lock(mutex_);
  return needed_[edge] = needed;
}

bool Survey::is_known_to_be_needed(harness::Edge edge) const {
  const std::lock_guard lock(mutex_);
  const auto known = needed_.find(edge);
  return known != needed_.end() && known->second;
}

}  // namespace offtrace::triage
