// A target with made-up edges. Its "programs" are letters, each of which takes an edge of its own.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "engine/diff/target.h"
#include "reducers/reproducer.h"

namespace offtrace::tests {

constexpr diff::Edge edge_for(char letter) {
  return 2 * static_cast<diff::Edge>(letter);
}

inline reducers::Reproducer lettered(const std::string& letters) {
  return {{letters}, {diff::Mode::Tracing}};
}

class PretendCompiler : public diff::Target {
 public:
  // A program that has it goes wrong if it is blocked, unless the program has a '!'.
  static constexpr char kNeeded = 'N';
  static constexpr char kInterpreted = 'I';  // the interpreter takes it too

  // A program is wrong if it has all the letters of a bug, and none of them is blocked.
  explicit PretendCompiler(std::vector<std::string> bugs) : bugs_(std::move(bugs)) {}

  const diff::TargetInfo& info() const override { return info_; }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<PretendCompiler>(bugs_);
  }
  std::vector<diff::Configuration> matrix(const diff::Program& /*program*/) const override {
    return {{diff::Mode::Tracing}};
  }
  diff::Configuration vary(std::uint64_t /*seed*/) const override { return {diff::Mode::Tracing}; }
  diff::Ini common_ini(const diff::Program& /*program*/) const override { return {}; }
  std::string code_id() const override { return "pretend"; }

  diff::Outcome run(const diff::Program& program, const diff::Configuration& configuration,
                    const diff::RunOptions& options) override {
    const bool compiles = configuration.mode != diff::Mode::Interpreter;
    const auto has = [&](char letter) {
      return !program.source.starts_with("<?php") &&
             program.source.find(letter) != std::string::npos;
    };
    const auto takes = [&](char letter) {
      return has(letter) && (compiles || letter == kInterpreted) &&
             std::ranges::count(options.blocked, edge_for(letter)) == 0;
    };
    diff::Outcome outcome = {.output = "right"};
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      if (options.list_edges && takes(letter)) outcome.edges.push_back(edge_for(letter));
    }
    for (const std::string& bug : bugs_) {
      if (std::ranges::all_of(bug, takes)) outcome.output = "wrong";
    }
    if (compiles && has(kNeeded) && !takes(kNeeded) && !has('!')) outcome.output = "broken";
    return outcome;
  }

 private:
  diff::TargetInfo info_;
  std::vector<std::string> bugs_;
};

}  // namespace offtrace::tests
