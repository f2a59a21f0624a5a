// offtrace merge: joins campaigns, and prunes their corpora.
#include "fuzz/campaign/merge.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/terminal/console.h"
#include "cli/terminal/findings.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

triage::Json result_json(const fuzz::MergeResult& result) {
  triage::Json json = fuzz::counts_json(result.counts);
  json.update({{"waiting", result.waiting},
               {"corpus", result.corpus},
               {"pruned", result.pruned},
               {"features", result.features},
               {"findings", triage::Json::array()}});
  for (const triage::StoredFinding& finding : result.findings)
    json["findings"].push_back(summary_json(finding));
  return json;
}

std::string summary_text(const fuzz::MergeResult& result, const std::string& out) {
  std::string text;
  for (const triage::StoredFinding& finding : result.findings) {
    if (finding.is_new) text += finding_line(finding, stdout);
  }
  return text +
         support::printable(fmt::format(
             "{}: {} findings ({} new) from {} programs, {} waiting hits, and a corpus of {} ({} "
             "pruned)\n",
             out, result.findings.size(),
             std::ranges::count_if(result.findings, &triage::StoredFinding::is_new),
             result.counts.programs, result.waiting, result.corpus, result.pruned));
}

class MergeCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("DIR", "", inputs_, "Campaigns, which may still be running").required = true;
    usage.option("--out", "DIR", out_, "The joined campaign, which is added to if it exists")
        .required = true;
    usage.flag("--json", json_, "Print the result as JSON");
    usage.examples = {"offtrace merge shard-* --out hunt", "offtrace merge hunt --out hunt"};
  }

  int run() override {
    const fuzz::MergeResult result = fuzz::merge_campaigns(inputs_, out_, complain);
    json_ ? print_json(result_json(result)) : print(summary_text(result, out_));
    return kExitNothingFound;
  }

 private:
  std::vector<std::filesystem::path> inputs_;
  std::string out_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_merge() {
  return std::make_unique<MergeCommand>();
}

}  // namespace offtrace::cli
