#include "reducers/cures/survey.h"

#include <algorithm>

namespace offtrace::reducers {
namespace {

// The interpreter and the function JIT have less code than the tracing JIT to get through.
constexpr std::size_t kEveryOther = 2;
constexpr int kWitnesses = 5;

// Ordinary programs say little. Without this, to silence a wrong warning would pass for a cure.
constexpr std::string_view kNoisyProgram = R"(<?php
function complain() { echo $undefined, [][0], []['key'], []->member, 1.5 | 1, '1x' + 1, [], (bool) NAN; }
complain();
set_error_handler(fn () => throw new Exception());
try { complain(); } catch (Exception) { echo new stdClass(); })";

}  // namespace

Survey::Survey(diff::Target& target, std::span<const diff::Program> programs) {
  for (const diff::Mode mode : {diff::Mode::Tracing, diff::Mode::Function}) {
    const std::size_t step = mode == diff::Mode::Tracing ? 1 : kEveryOther;
    std::unordered_map<diff::Edge, int> counts;
    double total = 0;
    for (std::size_t index = 0; index < programs.size(); index += step) {
      const diff::Program& program = programs[index];
      const auto configuration = first_in_mode(target.matrix(program), mode);
      if (!configuration) continue;
      Specimen specimen(target, {program, *configuration});
      if (!specimen.is_right()) continue;
      for (const diff::Edge edge : specimen.edges()) ++counts[edge];
      ++total;
      specimens_.push_back(std::move(specimen));
    }
    for (const auto& [edge, count] : counts) shares_[edge] = std::max(shares_[edge], count / total);
  }
  const auto interpret = [&](const diff::Program& program) {
    for (const diff::Edge edge : edges_of(target, {program, {}}))
      interpreters_.insert({edge, diff::opposite_of(edge)});
  };
  interpret({std::string(kNoisyProgram)});
  for (std::size_t index = 0; index < programs.size(); index += kEveryOther)
    interpret(programs[index]);
}

double Survey::share_taking(diff::Edge edge) const {
  const auto found = shares_.find(edge);
  return found == shares_.end() ? 0 : found->second;
}

bool Survey::is_needed(diff::Target& target, diff::Edge edge) const {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = needed_.find(edge); known != needed_.end()) return known->second;
  }
  bool needed = false;
  int asked = 0;
  for (const Specimen& specimen : specimens_) {
    if (!specimen.takes(edge)) continue;
    needed = specimen.block(target, edge) != Specimen::Effect::Right;
    if (needed || ++asked == kWitnesses) break;
  }
  const std::lock_guard lock(mutex_);
  return needed_[edge] = needed;
}

bool Survey::is_known_to_be_needed(diff::Edge edge) const {
  const std::lock_guard lock(mutex_);
  const auto known = needed_.find(edge);
  return known != needed_.end() && known->second;
}

}  // namespace offtrace::reducers
