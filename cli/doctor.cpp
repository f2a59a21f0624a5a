// offtrace doctor: says what a target is, and tests that a campaign on it would mean something.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/target_flags.h"
#include "harness/health.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using Checks = std::vector<harness::HealthCheck>;

std::string report_text(const harness::TargetInfo& info, const Checks& checks) {
  std::string text = paint(Colour::Bold, info.name) + "\n";
  for (const harness::Fact& fact : info.facts) {
    if (!fact.label.empty())
      text += support::printable(fmt::format("  {:<12} {}\n", fact.label + ":", fact.text));
  }
  for (const harness::HealthCheck& check : checks) {
    text += fmt::format("  {}  {}: {}\n",
                        check.passed ? paint(Colour::Green, "ok  ") : paint(Colour::Red, "FAIL"),
                        support::printable(check.name), support::printable(check.detail));
  }
  return text;
}

nlohmann::ordered_json report_json(const harness::TargetInfo& info, const Checks& checks,
                                   bool healthy) {
  nlohmann::ordered_json json = {{"target", info.name}, {"healthy", healthy}};
  for (const harness::Fact& fact : info.facts)
    std::visit([&](const auto& value) { json[fact.key] = value; }, fact.value);
  for (const harness::HealthCheck& check : checks) {
    json["checks"].push_back(
        {{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}});
  }
  return json;
}

class DoctorCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.flag("--json", json_, "Print one line of JSON for each target");
    target_.describe(usage);
    usage.examples = {"offtrace doctor --php sapi/cli/php"};
  }

  int run() override {
    const harness::Limits limits = target_.limits(harness::kGenerousLimits);
    int status = kExitNothingFound;
    for (const auto& target : target_.open_all()) {
      const harness::TargetInfo& info = target->info();
      Checks checks = check_modes(*target, limits);
      if (info.jit_problem.empty()) {
        const Checks alarms = check_alarms(*target, limits);
        checks.insert(checks.end(), alarms.begin(), alarms.end());
      }
      const bool healthy =
          std::all_of(checks.begin(), checks.end(),
                      [](const harness::HealthCheck& check) { return check.passed; });
      json_ ? print_json(report_json(info, checks, healthy)) : print(report_text(info, checks));
      if (!healthy) status = kExitInconclusive;
    }
    return status;
  }

 private:
  bool json_ = false;
  TargetFlags target_;
};

}  // namespace

std::unique_ptr<Command> make_doctor() {
  return std::make_unique<DoctorCommand>();
}

}  // namespace offtrace::cli
