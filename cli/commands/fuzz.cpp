// offtrace fuzz: runs a campaign, and says what it found.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/options/paths.h"
#include "cli/options/target_flags.h"
#include "cli/terminal/console.h"
#include "cli/terminal/findings.h"
#include "cli/terminal/status_screen.h"
#include "engine/syntax/parser.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/mutators/mutator.h"
#include "harness/phpt/inputs.h"
#include "support/error.h"
#include "support/text.h"
#include "triage/experiments/build_cache.h"

namespace offtrace::cli {
namespace {

// Generated programs take a few thousand steps, and a mutant that takes more is seldom worth it.
constexpr harness::Limits kCampaignLimits = {.max_steps = 200'000, .max_memory = 32U << 20};

// Schedulers count from 0 or from 1, so 0/N and N/N are both taken, and are the same shard.
fuzz::Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  fuzz::Shard shard;
  if (slash != std::string::npos) {
    parse_value(text.substr(0, slash), shard.index);
    parse_value(text.substr(slash + 1), shard.count);
  }
  if (slash == std::string::npos || shard.count == 0 || shard.index > shard.count) {
    throw support::Error(fmt::format("'{}' is not a shard such as 2/8, the second of eight", text));
  }
  shard.index %= shard.count;
  return shard;
}

// A file with no top-level code to repeat, such as a library's, can still give statements.
void read_seed(const std::string& path, fuzz::CampaignOptions& options) {
  harness::Input input = harness::read_input(path);
  try {
    syntax::Node tree = syntax::parse(input.subject.script);
    (fuzz::make_hot(tree, 0) ? options.seeds : options.donors)
        .push_back({path, std::move(input.subject)});
  } catch (const syntax::SyntaxError& error) {
    throw support::Error(fmt::format("{}: {}", input.location(error.line()), error.what()));
  }
}

// A test suite always has a few files that are of no use, so these are only counted.
void read_seeds(const std::vector<std::string>& paths, fuzz::CampaignOptions& options) {
  for (const std::string& given : paths) {
    const std::vector<std::string> files = harness::list_inputs({&given, 1});
    std::vector<std::string> problems;
    for (const std::string& file : files) {
      try {
        read_seed(file, options);
      } catch (const support::Error& error) {
        problems.emplace_back(error.what());
      }
    }
    if (problems.size() == files.size()) throw support::Error("--seeds: " + problems.front());
    if (problems.empty()) continue;
    complain(fmt::format("{} of the {} seeds in {} are left out; the first: {}", problems.size(),
                         files.size(), given, problems.front()));
  }
}

std::string summary_text(const fuzz::Status& status, const std::string& folder) {
  std::string text =
      fmt::format("{} programs on {} in {:.1f} s: {} hits, {} new findings", status.run.programs,
                  status.target, status.run.seconds, status.run.hits, status.new_findings);
  if (status.run.known > 0) text += fmt::format(", {} matches of known bugs", status.run.known);
  if (status.run.inherited > 0)
    text += fmt::format(", {} that the baseline has too", status.run.inherited);
  if (status.findings > status.new_findings)
    text += fmt::format(", {} from earlier runs", status.findings - status.new_findings);
  text += "\n";
  if (status.run.refuted > 0) {
    text += fmt::format("The oracle refuted {}, now in {}/refuted\n",
                        support::counted(status.run.refuted, "hit"), folder);
  }
  if (status.waiting > status.for_other_targets) {
    text += fmt::format("{} hits wait in {}/hits; a run that reduces goes on with them\n",
                        status.waiting - status.for_other_targets, folder);
  }
  return support::printable(text);
}

triage::Json result_json(const fuzz::CampaignResult& result) {
  const fuzz::Status& status = result.status;
  triage::Json json = {{"target", status.target}, {"seed", std::to_string(status.seed)}};
  json.update(fuzz::counts_json(status.run));
  json.update({{"waiting", status.waiting},
               {"waiting_for_other_targets", status.for_other_targets},
               {"corpus", status.corpus},
               {"features", status.features},
               {"opcodes", status.opcodes},
               {"blocks", status.blocks},
               {"reached", status.reached},
               {"findings", triage::Json::array()}});
  for (const triage::StoredFinding& finding : result.findings)
    json["findings"].push_back(summary_json(finding));
  json["regressed"] = triage::Json::array();
  for (const triage::StoredFinding& finding : result.regressions)
    json["regressed"].push_back(finding.id);
  return json;
}

class FuzzCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("--out", "DIR", out_, "The campaign's folder, which is resumed if it exists")
        .required = true;
    usage.option("--time", "TIME", options_.time, "Stop after this long (default: at Ctrl-C)");
    usage.option("--runs", "N", options_.runs, "Stop after this many programs");
    usage.option("--stop-after", "N", options_.stop_after, "Stop after this many new findings");
    usage.option("--seed", "N", options_.seed,
                 "The seed (default: the campaign's last, or a random one)");
    usage.custom("--shard", "I/N", "Take the Ith of N parts of the seed's programs",
                 [this](const std::string& text) { options_.shard = parse_shard(text); });
    usage.option("--known", "DIR", options_.known,
                 "Findings or reproducers to count, and not to report");
    describe_lessons(usage, options_.lessons);
    target_.describe_baseline(usage);
    usage
        .custom(
            "--fail-on", "new|introduced",
            "With introduced, only for what the folder's previous build got right (default: new)",
            [this](const std::string& text) {
              if (text != "new" && text != "introduced")
                throw support::Error(fmt::format("expected new or introduced, not '{}'", text));
              options_.awaits_introduced = text == "introduced";
            })
        .choices = {"new", "introduced"};
    usage.option("--seeds", "DIR", seeds_,
                 "Programs and tests to make hot and fuse, and libraries to splice from");
    usage.option("--focus", "NAME", options_.focus,
                 "Aim at an opcode, or at a C function or FILE:LINES of PHP's compiler");
    usage.option("--guided", "on|off", options_.guided,
                 "Keep a corpus, and run it again on a new build (default: on)");
    usage.option("--reduce", "on|off", options_.reduces,
                 "If off, leave hits in DIR/hits for a later run (default: on)");
    usage.flag("--json", json_, "Print the result as JSON");
    target_.describe(usage);
    usage.examples = {"offtrace fuzz --out hunt --php sapi/cli/php --time 10m",
                      "offtrace fuzz --out hunt --php sapi/cli/php --seeds Zend/tests",
                      "offtrace fuzz --out hunt --php sapi/cli/php --focus ir_folding",
                      "offtrace fuzz --out demo --fault stale-flags --stop-after 1"};
  }

  int run() override {
    if (options_.stop_after == 0U) throw support::Error("--stop-after must be at least 1");
    if (!options_.focus.empty() && !options_.guided)
      throw support::Error("--focus steers by feedback, so it needs --guided on");
    const std::unique_ptr<harness::Target> target = target_.open_one();
    options_.folder = out_;
    options_.jobs = target_.jobs();
    options_.limits = target_.limits(kCampaignLimits);
    read_seeds(seeds_, options_);
    options_.cache = triage::usual_cache_folder();
    const std::unique_ptr<harness::Target> baseline = target_.open_baseline();
    options_.baseline = baseline.get();
    options_.open_build = target_.build_opener();
    if (baseline && !options_.reduces)
      throw support::Error("--baseline judges hits as they are reduced, so it needs --reduce on");
    if (options_.awaits_introduced && (!options_.reduces || target->info().path.empty()))
      throw support::Error(
          "--fail-on introduced compares builds by findings, so it needs --php and --reduce on");
    announce_side_effects(*target, "with all that the generator or a seed makes it do");

    StatusScreen screen;
    options_.on_status = [&](const fuzz::Status& status) { screen.update(status); };
    options_.on_note = [](const std::string& note) { complain(note); };
    options_.on_finding = [&](const triage::StoredFinding& finding) {
      screen.clear();
      if (json_) {
        std::fputs(finding_line(finding, stderr).c_str(), stderr);
      } else {
        print(finding_line(finding, stdout));
      }
    };
    const fuzz::CampaignResult result = run_campaign(*target, options_);
    screen.finish(result.status);
    for (const triage::StoredFinding& finding : result.regressions) {
      if (!json_) print(regression_line(finding, stdout));
    }
    for (const triage::StoredFinding& finding : result.findings) {
      if (!json_ && !baseline && finding.is_newly_introduced())
        print("right on the previous build: " + finding_line(finding, stdout));
    }
    json_ ? print_json(result_json(result)) : print(summary_text(result.status, out_));

    const fuzz::Counts& run = result.status.run;
    if (!result.regressions.empty()) return kExitFound;
    if (options_.awaits_introduced && !result.has_lost_previous
            ? std::ranges::any_of(result.findings, &triage::StoredFinding::is_newly_introduced)
            : (options_.reduces ? result.status.new_findings : run.hits) > 0)
      return kExitFound;
    if (run.programs == 0 || run.inconclusive < run.programs) return kExitNothingFound;
    complain("no program could be judged; `offtrace doctor` with the same options may say why");
    return kExitInconclusive;
  }

 private:
  std::string out_;
  std::vector<std::string> seeds_;
  bool json_ = false;
  fuzz::CampaignOptions options_;
  TargetFlags target_;
};

}  // namespace

std::unique_ptr<Command> make_fuzz() {
  return std::make_unique<FuzzCommand>();
}

}  // namespace offtrace::cli
