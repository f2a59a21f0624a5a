// A target with made-up edges. Its "programs" are letters, each of which takes an edge of its own.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "harness/model/target.h"
#include "triage/grouping/signature.h"
#include "triage/tuning.h"

namespace offtrace::tests {

constexpr harness::Edge edge_for(char letter) {
  return 2 * static_cast<harness::Edge>(letter);
}

// Of a program whose best flips are the edges of these letters.
inline triage::Signature with_flips(const std::string& letters) {
  triage::Signature signature = {.flips = {.code_id = "pretend"}};
  for (const char letter : letters) signature.flips.found.push_back({{letter}, 5, 0.01, {letter}});
  return signature;
}

class PretendCompiler : public harness::Target, private harness::Instrumentation {
 public:
  // A program that has it goes wrong if it is blocked, unless the program has a '!'.
  static constexpr char kNeeded = 'N';
  // If it is blocked, the JIT gives up.
  static constexpr char kGoesOn = 'G';
  // If it is blocked, one trace fewer is compiled.
  static constexpr char kSideTrace = 'S';
  // In a program that has it, only the first bug shows.
  static constexpr char kMask = 'M';

  // A program is wrong if it has all the letters of a bug, and none of them is blocked.
  explicit PretendCompiler(std::vector<std::string> bugs) : bugs_(std::move(bugs)) {}

  const harness::TargetProfile& profile() const override { return profile_; }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<PretendCompiler>(*this);
  }

  harness::Outcome run(const harness::Subject& subject, const harness::Configuration& configuration,
                       const harness::RunOptions& /*options*/) override {
    return pretend(subject, configuration, {}).first;
  }

  void set_build_id(std::string id) { profile_.info.build_id = std::move(id); }
  void slow_down() { profile_.info.slowness = triage::tuning::kSlowBuild; }

  harness::Instrumentation* instrumentation() override { return this; }

 private:
  std::string code_id() const override { return "pretend"; }
  harness::CodePlace locate(harness::Edge edge) const override { return {"in_" + name_of(edge)}; }
  std::string name_of(harness::Edge edge) const override { return {static_cast<char>(edge / 2)}; }
  std::optional<harness::Edge> edge_named(std::string_view name) const override {
    return edge_for(name.front());
  }

  harness::Edges edges() const override {
    harness::Edges all;
    for (char letter = 'A'; letter <= 'z'; ++letter) all.push_back(edge_for(letter));
    return all;
  }

  harness::Edges watch(std::span<const harness::Edge> among, const harness::Subject& subject,
                       const harness::Configuration& configuration,
                       const harness::Limits& /*limits*/) override {
    harness::Edges taken = pretend(subject, configuration, {}).second;
    std::erase_if(taken, [&](harness::Edge edge) { return std::ranges::count(among, edge) == 0; });
    return taken;
  }

  harness::Outcome run_without(std::span<const harness::Edge> blocked,
                               const harness::Subject& subject,
                               const harness::Configuration& configuration,
                               const harness::Limits& /*limits*/) override {
    return pretend(subject, configuration, blocked).first;
  }

  std::pair<harness::Outcome, harness::Edges> pretend(
      const harness::Subject& subject, const harness::Configuration& configuration,
      std::span<const harness::Edge> blocked) const {
    const bool compiles = configuration.mode != harness::Mode::Interpreter;
    const auto has = [&](char letter) {
      return !subject.script.starts_with("<?php") &&
             subject.script.find(letter) != std::string::npos;
    };
    const auto takes = [&](char letter) {
      return has(letter) && compiles && std::ranges::count(blocked, edge_for(letter)) == 0;
    };
    harness::Outcome outcome = {.output = "right"};
    harness::Edges edges;
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      if (takes(letter)) edges.push_back(edge_for(letter));
    }
    for (const std::string& bug : bugs_) {
      if (std::ranges::all_of(bug, takes)) outcome.output = "wrong";
      if (has(kMask)) break;
    }
    if (compiles && has(kNeeded) && !takes(kNeeded) && !has('!')) outcome.output = "broken";
    outcome.jit.root_traces = compiles && has(kGoesOn) == takes(kGoesOn) ? 1 : 0;
    outcome.jit.side_traces = outcome.jit.root_traces > 0 && takes(kSideTrace) ? 1 : 0;
    return {outcome, edges};
  }

  harness::TargetProfile profile_;
  std::vector<std::string> bugs_;
};

}  // namespace offtrace::tests
