// offtrace recheck: says what has become of each finding on a build.
#include "triage/recheck.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/findings.h"
#include "cli/target_flags.h"
#include "fuzz/campaign/folder.h"
#include "support/error.h"
#include "support/in_order.h"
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
    const fuzz::CampaignFolder folder = fuzz::CampaignFolder::hold(folder_, complain);
    triage::Catalogue catalogue = read_catalogue(folder_, folder.salvage(), lessons_);
    std::vector<triage::StoredFinding> findings = catalogue.findings();
    if (!findings.empty() && findings.front().family != info.family) {
      throw support::Error(fmt::format("{} holds findings on {}, which do not go with {}", folder_,
                                       findings.front().target, info.name));
    }
    catalogue.save_joins();

    std::vector<std::unique_ptr<harness::Target>> jobs(target_.jobs());
    for (auto& job : jobs) job = target->clone();
    support::publish_in_order(
        findings.size(), jobs.size(),
        [&](std::size_t index, unsigned job) {
          return std::pair(&findings[index], triage::recheck(findings[index], *jobs[job]));
        },
        [&](const auto& checked) {
          catalogue.update(*checked.first);
          publish(*checked.first, checked.second);
        });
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
        .update({{"status", status_name(result)}, {"detail", support::valid_utf8(result.detail)}});
    if (json_) return;
    const Colour colour = has_regressed                                   ? Colour::Red
                          : result.status == triage::Check::Status::Fixed ? Colour::Green
                                                                          : Colour::Yellow;
    print(fmt::format("{}  {}  {}\n", support::printable(finding.id),
                      paint(colour, fmt::format("{:<9}", status_name(result))),
                      title_line(finding)));
    if (!result.detail.empty()) print(fmt::format("  {}\n", support::printable(result.detail)));
  }

  void print_summary(const harness::TargetInfo& info) const {
    std::vector<std::string> totals;
    for (const auto& [name, count] : counts_) totals.push_back(fmt::format("{} {}", count, name));
    print(fmt::format("On {}: {}\n", info.name,
                      totals.empty() ? "no findings" : support::join(totals, ", ")));
  }

  std::string folder_;
  std::vector<std::string> lessons_;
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
