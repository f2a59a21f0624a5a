// offtrace coverage: says what a campaign reached of PHP's compiler, by function.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/options/target_flags.h"
#include "cli/terminal/console.h"
#include "fuzz/campaign/aim.h"
#include "fuzz/campaign/block_coverage.h"
#include "fuzz/campaign/folder.h"
#include "harness/phpt/inputs.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

namespace fs = std::filesystem;
using triage::FunctionCoverage;

constexpr std::size_t kFunctionsShown = 25;

triage::Json counts_of(const FunctionCoverage& function) {
  return {{"blocks", function.blocks}, {"reached", function.reached}};
}

std::string line_of(const FunctionCoverage& function) {
  return fmt::format("{:>7} {:>7} {:>6.1f}%  {}\n", function.dark(), function.blocks,
                     100.0 * static_cast<double>(function.reached) /
                         static_cast<double>(std::max<std::size_t>(function.blocks, 1)),
                     support::printable(function.name));
}

class CoverageCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("DIR", "", folder_, "A campaign's folder, or with --php any folder of programs")
        .required = true;
    usage.option("--focus", "NAME", focus_,
                 "Count only this function, which may have wildcards, or with --php FILE:LINES");
    usage.flag("--json", json_, "Print every function as JSON");
    target_.describe(usage);
    usage.examples = {"offtrace coverage hunt", "offtrace coverage hunt --focus 'ir_*'",
                      "offtrace coverage ext/opcache/tests/jit --php sapi/cli/php"};
  }

  int run() override {
    if (!fs::is_directory(folder_)) throw support::Error("there is no folder " + folder_);
    const std::unique_ptr<harness::Target> target =
        target_.names_php() ? target_.open_one() : nullptr;
    const bool is_by_line = std::ranges::any_of(focus_, fuzz::names_lines);
    if (is_by_line && !target) throw support::Error("--focus: lines need the build, as --php");
    const harness::Blocks chosen =
        is_by_line ? fuzz::Aim::at(focus_, *target).blocks : harness::Blocks();
    const fuzz::BlockCoverage coverage = target ? measure(*target) : load();
    std::vector<FunctionCoverage> functions =
        is_by_line ? coverage.by_line(chosen, target->instrumentation()->lines_of_blocks())
                   : in_focus(coverage.by_function());
    FunctionCoverage all = {fmt::format(
        "in {} of {}", support::counted(functions.size(), is_by_line ? "line" : "function"),
        coverage.target)};
    for (const FunctionCoverage& function : functions) {
      all.blocks += function.blocks;
      all.reached += function.reached;
    }

    if (json_) {
      triage::Json json = {{"target", coverage.target}};
      json.update(counts_of(all));
      for (const FunctionCoverage& function : functions)
        json["functions"]
            .emplace_back(triage::Json{{"name", function.name}})
            .update(counts_of(function));
      print_json(json);
      return kExitNothingFound;
    }
    const bool is_cut = focus_.empty() && functions.size() > kFunctionsShown;
    if (is_cut) functions.resize(kFunctionsShown);
    print("   dark  blocks reached\n");
    for (const FunctionCoverage& function : functions) print(line_of(function));
    print((is_cut ? fmt::format("{:25}...\n", "") : "") + line_of(all));
    return kExitNothingFound;
  }

 private:
  fuzz::BlockCoverage load() const {
    fuzz::BlockCoverage coverage = fuzz::CampaignFolder(folder_, complain).load_blocks();
    if (!coverage.code_id.empty()) return coverage;
    throw support::Error(fmt::format(
        "{} has no record of the blocks of a real PHP; with --php, its programs are run to see",
        folder_));
  }

  fuzz::BlockCoverage measure(harness::Target& target) const {
    if (!target.info().jit_problem.empty()) throw support::Error(target.info().jit_problem);
    std::vector<harness::Subject> programs;
    if (fs::exists(fs::path(folder_) / "stats.json")) {
      for (fuzz::CorpusEntry& entry : fuzz::CampaignFolder(folder_, complain).load_corpus())
        programs.push_back({std::move(entry.source)});
      if (programs.empty()) throw support::Error(folder_ + " has no corpus to run");
    } else {
      for (const std::string& path : harness::list_inputs({&folder_, 1})) {
        try {
          programs.push_back(harness::read_input(path).subject);
        } catch (const support::Error& error) {
          complain(harness::naming(path, error.what()));
        }
      }
    }
    return fuzz::measure_blocks(target, programs, target_.limits({}), target_.jobs());
  }

  std::vector<FunctionCoverage> in_focus(std::vector<FunctionCoverage> functions) const {
    if (focus_.empty()) return functions;
    for (const std::string& pattern : focus_) {
      if (std::ranges::none_of(functions, [&](const FunctionCoverage& each) {
            return fuzz::names_function(pattern, each.name);
          }))
        throw support::Error(fmt::format("--focus: the compiler has no function {}", pattern));
    }
    std::erase_if(functions, [&](const FunctionCoverage& each) {
      return std::ranges::none_of(focus_, [&](const std::string& pattern) {
        return fuzz::names_function(pattern, each.name);
      });
    });
    return functions;
  }

  std::string folder_;
  std::vector<std::string> focus_;
  bool json_ = false;
  TargetFlags target_;
};

}  // namespace

std::unique_ptr<Command> make_coverage() {
  return std::make_unique<CoverageCommand>();
}

}  // namespace offtrace::cli
