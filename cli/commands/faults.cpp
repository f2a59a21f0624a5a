// offtrace faults: lists the mistakes that the built-in engine can be told to make.
#include "engine/runtime/faults.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/terminal/console.h"

namespace offtrace::cli {
namespace {

std::string indented_paragraph(std::string_view text) {
  constexpr std::size_t kWidth = 76;
  std::string paragraph;
  while (text.size() > kWidth && text.rfind(' ', kWidth) != std::string_view::npos) {
    const std::size_t end = text.rfind(' ', kWidth);
    paragraph += fmt::format("    {}\n", text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return fmt::format("{}    {}\n", paragraph, text);
}

class FaultsCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.flag("--json", json_, "Print a JSON list");
    usage.examples = {"offtrace faults --json | jq -r '.[].name'"};
  }

  int run() override {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    std::string text;
    for (const runtime::FaultInfo& fault : runtime::kFaults) {
      list.push_back({{"name", fault.name},
                      {"description", fault.description},
                      {"needs_checker", fault.needs_checker}});
      text += fmt::format("{}{}\n{}", paint(Colour::Bold, fault.name),
                          fault.needs_checker ? " (only a checker can see it)" : "",
                          indented_paragraph(fault.description));
    }
    json_ ? print_json(list) : print(text);
    return kExitNothingFound;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_faults() {
  return std::make_unique<FaultsCommand>();
}

}  // namespace offtrace::cli
