// offtrace recheck: says what has become of each finding on a build.
#include "triage/pipeline/recheck.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/options/paths.h"
#include "cli/options/target_flags.h"
#include "cli/terminal/console.h"
#include "cli/terminal/findings.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

std::string_view status_name(const triage::Rechecked& result) {
  return result.status ? name_of(*result.status) : "inconclusive";
}

class RecheckCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("DIR", "", folder_, "A folder that fuzz, triage or merge wrote").required = true;
    describe_lessons(usage, lessons_);
    usage.flag("--json", json_, "Print the result as JSON");
    target_.describe(usage);
    usage.examples = {"offtrace recheck hunt --php sapi/cli/php"};
  }

  int run() override {
    require_findings_in(folder_);
    const std::unique_ptr<harness::Target> target = target_.open_one();
    const harness::TargetInfo& info = target->info();
    if (!info.jit_problem.empty()) throw support::Error(info.jit_problem);
    recheck_all(triage::Folder(folder_, complain, triage::Folder::Access::Hold), lessons_, *target,
                target_.jobs(),
                [this](const auto& finding, const auto& result) { publish(finding, result); });
    json_ ? print_json({{"target", info.name}, {"findings", listed_}}) : print_summary(info);
    return has_regressed_                     ? kExitFound
           : counts_.contains("inconclusive") ? kExitInconclusive
                                              : kExitNothingFound;
  }

 private:
  void publish(const triage::StoredFinding& finding, const triage::Rechecked& result) {
    const bool has_regressed = result.status == triage::Check::Status::Regressed;
    has_regressed_ |= has_regressed && !finding.is_ignored;
    ++counts_[status_name(result)];
    listed_.emplace_back(summary_json(finding))
        .update({{"status", status_name(result)},
                 {"detail", support::valid_utf8(result.detail)},
                 {"reopened", result.reopened}});
    if (json_) return;
    const Colour colour = has_regressed                                   ? Colour::Red
                          : result.status == triage::Check::Status::Fixed ? Colour::Green
                                                                          : Colour::Yellow;
    print(fmt::format("{}  {}  {}\n", support::printable(finding.id),
                      paint(colour, fmt::format("{:<9}", status_name(result))),
                      title_line(finding)));
    if (!result.detail.empty()) print(fmt::format("  {}\n", support::printable(result.detail)));
    if (result.reopened > 0)
      print(fmt::format("  hits that are still wrong, and wait in hits/ again: {}\n",
                        result.reopened));
    const std::string others = finding.fixed_with_text();
    if (result.status == triage::Check::Status::Fixed && !others.empty())
      print(support::printable("  fixed together with " + others) + "\n");
  }

  void print_summary(const harness::TargetInfo& info) const {
    std::vector<std::string> totals;
    for (const auto& [name, count] : counts_) totals.push_back(fmt::format("{} {}", count, name));
    print(fmt::format("On {}: {}\n", info.name,
                      totals.empty() ? "no findings" : support::join(totals, ", ")));
  }

  std::string folder_;
  std::vector<std::filesystem::path> lessons_;
  bool json_ = false;
  TargetFlags target_;

  triage::Json listed_ = triage::Json::array();
  std::map<std::string_view, std::size_t> counts_;
  bool has_regressed_ = false;
};

}  // namespace

std::unique_ptr<Command> make_recheck() {
  return std::make_unique<RecheckCommand>();
}

}  // namespace offtrace::cli
