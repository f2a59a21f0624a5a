#include "cli/inquiry.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "engine/syntax/lexer.h"
#include "harness/commands.h"
#include "reducers/application/application.h"
#include "reducers/application/culprits.h"
#include "support/hash.h"
#include "support/text.h"
#include "triage/store/stored_json.h"
#include "triage/store/witness_json.h"

namespace offtrace::cli {

Inquiry::Inquiry(harness::Target& target, Input input, const harness::Limits& limits,
                 std::filesystem::path checkpoint, ProgressLine& progress)
    : target_(target),
      input_(std::move(input)),
      limits_(limits),
      checkpoint_(std::move(checkpoint)),
      progress_(progress),
      admission_(admit(input_.subject, input_.test, target, limits)) {
  input_.subject = admission_.subject;
  if (admission_.obstacle) return;
  blame_.loaded_files = loaded_files(target, input_.subject, limits);
  sources_ = reducers::read_sources(input_.subject, blame_.loaded_files);

  std::uint64_t hash = support::stable_hash(target.info().build_id);
  for (const auto& [name, value] : target.profile().common_ini({}))
    hash = support::stable_hash(name + value, hash);
  for (const harness::Configuration& row : target.profile().matrix({}))
    hash = support::stable_hash(describe(row), hash);
  for (const auto& [path, text] : sources_) hash = support::stable_hash(text, hash);
  key_ = fmt::format("{:016x}", input_.subject.hash(hash));
  if (!exists(checkpoint_)) return;
  triage::read_stored(checkpoint_, [&](const triage::Json& json) {
    if (json.at("application") != key_) return;
    json.at("answers").get_to(answers_);
    if (json.contains("best")) best_ = triage::read_witness(json.at("best")).reproducer;
    complain("going on from " + checkpoint_.string());
  });
}

void Inquiry::save() const {
  triage::Json json = {{"application", key_}, {"answers", answers_}};
  if (best_) json["best"] = triage::witness_json({.reproducer = *best_});
  triage::write_stored(checkpoint_, json, /*indent=*/-1);
}

void Inquiry::finish() {
  std::filesystem::remove(checkpoint_);
}

const harness::Judgement& Inquiry::judgement() {
  if (!judgement_)
    judgement_ = admission_.judge(
        target_, {.limits = limits_, .exhaustive = true, .on_run = progress_.counting_runs()});
  return *judgement_;
}

reducers::Trials& Inquiry::trials() {
  const auto on_trial = [this](std::string_view step) {
    save();
    progress_.show(fmt::format("{} after {}", step, support::counted(answers_.size(), "test")));
  };
  if (!trials_) trials_.emplace(target_, input_.subject, judgement(), limits_, answers_, on_trial);
  return *trials_;
}

const harness::Blame& Inquiry::blame() {
  if (!has_blamed_) blame_.culprits = find_culprits(trials(), sources_);
  has_blamed_ = true;
  return blame_;
}

std::vector<harness::Workaround> Inquiry::workarounds(const std::filesystem::path& folder) {
  return find_workarounds(trials(), blame(), std::filesystem::absolute(folder).lexically_normal());
}

std::optional<reducers::Reduction> Inquiry::reduce(const std::string& stem,
                                                   reducers::ReduceOptions options) {
  options.limits = harness::kGenerousLimits;
  options.limits.timeout = limits_.timeout;
  options.is_application = true;
  const auto judge_best = [&] {
    return best_ ? harness::Oracle(target_, {.limits = options.limits})
                       .judge(best_->subject, {&best_->configuration, 1})
                 : harness::Judgement();
  };
  harness::Judgement divergence = judge_best();
  if (!divergence.diverges() && judgement().diverges()) {
    best_ = extract(
        trials(), sources_, [this] { return blame().culprits; }, stem);
    divergence = judge_best();
  }
  if (!divergence.diverges()) return std::nullopt;

  options.on_progress = [this, users = options.on_progress](const reducers::Progress& progress) {
    if (users) users(progress);
    progress_.show(fmt::format("{} tokens after {} tests: {}", progress.tokens, progress.tests,
                               progress.pass));
    if (!progress.improved) return;
    best_ = progress.best;
    save();
  };
  reducers::Reduction reduction =
      reducers::reduce(target_, harness::Subject(best_.value().subject), divergence, options);
  reduction.tests += answers_.size();
  reduction.tokens_before = 0;
  for (const auto& [path, text] : sources_) reduction.tokens_before += syntax::count_tokens(text);
  return reduction;
}

}  // namespace offtrace::cli
