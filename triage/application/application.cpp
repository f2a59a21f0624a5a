#include "triage/application/application.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/syntax/lexer.h"
#include "harness/oracle/commands.h"
#include "harness/phpt/judge.h"
#include "reducers/application/culprits.h"
#include "reducers/application/cutting.h"
#include "reducers/application/extract.h"
#include "reducers/application/phars.h"
#include "reducers/packing.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"
#include "triage/store/witness_json.h"
#include "triage/stored_json.h"

namespace offtrace::triage {
namespace {

// A checkpoint holds the whole program, and would take longer to write than a quick trial to run.
constexpr support::Seconds kMostWorkLost{1};

}  // namespace

// One that is installed as a command has no extension, but ends with the mark of its signature.
bool is_phar_file(const std::filesystem::path& file) {
  std::error_code missing;
  if (!is_regular_file(file, missing)) return false;
  return file.extension() == ".phar" ||
         (file.stem().extension() == ".phar" && !file.extension().native().starts_with(".php")) ||
         (!file.has_extension() && support::read_file(file).ends_with("GBMB"));
}

Application::Application(harness::Target& target, harness::Input input,
                         const harness::Limits& limits, std::filesystem::path checkpoint,
                         harness::OnStatus on_status, const harness::OnStatus& on_note)
    : target_(target),
      input_(std::move(input)),
      limits_(limits),
      checkpoint_(std::move(checkpoint)),
      on_status_(std::move(on_status)),
      admission_(admit(input_.subject, input_.test, target, limits)) {
  input_.subject = admission_.subject;
  // finish() removes it, so a file that is no checkpoint is refused whatever else happens.
  Json earlier;
  if (exists(checkpoint_))
    read_stored(checkpoint_, [&](const Json& json) { earlier = json.at("application"); });
  if (admission_.obstacle) return;
  blame_.loaded_files = loaded_files(target, input_.subject, limits);
  sources_ = reducers::read_sources(input_.subject, blame_.loaded_files);
  reducers::read_phars(target, input_.subject, blame_.loaded_files, sources_);

  std::uint64_t hash = support::stable_hash(target.info().build_id);
  for (const auto& [name, value] : target.profile().common_ini({}))
    hash = support::stable_hash(name + value, hash);
  for (const harness::Configuration& row : target.profile().matrix({}))
    hash = support::stable_hash(describe(row), hash);
  for (const auto& [path, text] : sources_) hash = support::stable_hash(text, hash);
  key_ = fmt::format("{:016x}", input_.subject.hash(hash));
  if (earlier != key_) return;
  read_stored(checkpoint_, [&](const Json& json) {
    json.at("answers").get_to(answers_);
    if (json.contains("best")) {
      harness::Subject& best = best_.emplace(read_witness(json.at("best")).reproducer).subject;
      is_cut_down_ = json.value("is_cut_down", true);
      best.homes = json.value("homes", best.homes);
      best.hides_sent = json.value("hides_sent", false);
      if (json.value("has_servers", false)) best.servers = input_.subject.servers;
    }
    on_note("going on from " + checkpoint_.string());
  });
}

std::size_t Application::count_tokens() const {
  std::size_t tokens = 0;
  for (const auto& [path, text] : sources_) tokens += syntax::count_tokens(text);
  return tokens;
}

void Application::save() {
  since_saved_.emplace();
  Json json = {{"application", key_}, {"answers", answers_}};
  if (best_) {
    const harness::Subject& best = best_->subject;
    json.update({{"best", witness_json({.reproducer = *best_})},
                 {"is_cut_down", is_cut_down_},
                 {"homes", best.homes},
                 {"hides_sent", best.hides_sent},
                 {"has_servers", best.servers != nullptr}});
  }
  write_stored(checkpoint_, json, /*indent=*/-1);
}

void Application::finish() {
  std::filesystem::remove(checkpoint_);
}

const harness::Judgement& Application::judgement() {
  if (judgement_) return *judgement_;
  const harness::OracleOptions options = {
      .limits = limits_, .exhaustive = true, .on_status = on_status_};
  judgement_ = admission_.judge(target_, options, input_.modes);
  input_.subject.has_real_clock = admission_.subject.has_real_clock;
  soak_if_wanted(input_, *judgement_, target_, options);
  return *judgement_;
}

reducers::Trials& Application::trials() {
  const auto on_trial = [this](std::string_view step) {
    if (!since_saved_ || since_saved_->elapsed() > kMostWorkLost) save();
    on_status_(
        fmt::format("{} after {}{}", step, support::counted(answers_.size(), "test"),
                    tokens_of_best_ > 0 ? fmt::format(", at {} tokens", tokens_of_best_) : ""));
  };
  if (!trials_)
    trials_.emplace(target_, input_.subject, sources_, judgement(), limits_, answers_, on_trial);
  return *trials_;
}

bool Application::can_blame() {
  return can_find_culprits(trials(), sources_);
}

const harness::Blame& Application::blame() {
  if (!has_blamed_ && can_blame()) blame_.culprits = find_culprits(trials(), sources_);
  has_blamed_ = true;
  return blame_;
}

std::vector<harness::Workaround> Application::workarounds(const std::filesystem::path& folder) {
  return find_workarounds(trials(), blame(), std::filesystem::absolute(folder).lexically_normal());
}

std::optional<reducers::Reduction> Application::reduce(const std::string& stem,
                                                       reducers::ReduceOptions options) {
  const support::Stopwatch stopwatch;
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
    is_cut_down_ = false;
  }
  options.on_progress = [this, users = options.on_progress](const reducers::Progress& progress) {
    users(progress);
    on_status_(progress.text());
    tokens_of_best_ = progress.tokens;
    if (!progress.improved) return;
    best_ = progress.best;
    save();
  };
  if (best_ && !is_cut_down_ && judgement().diverges()) {
    reducers::Reproducer bundle = *best_;
    cut_down(trials(), bundle, [&] {
      options.on_progress({bundle, /*improved=*/true, "cutting",
                           reducers::count_tokens(bundle.subject), answers_.size()});
    });
    best_ = std::move(bundle);
    is_cut_down_ = true;
    divergence = judge_best();
  }
  if (!divergence.diverges()) return std::nullopt;

  const auto reduce_best = [&] {
    reducers::ReduceOptions rest = options;
    if (rest.time_limit) *rest.time_limit -= stopwatch.elapsed();
    return reducers::reduce(target_, harness::Subject(best_.value().subject), divergence, rest);
  };
  reducers::Reduction reduction = reduce_best();
  // What tied it to its tree may have gone by now.
  if (!reduction.best.subject.homes.empty() && !reduction.ran_out_of_time) {
    best_ = reducers::copy_out_of_tree(reduction.best, stem);
    divergence = judge_best();
    if (divergence.diverges()) reduction = reduce_best();
    best_ = reduction.best;
  }
  reduction.tests += answers_.size();
  reduction.tokens_before = count_tokens();
  return reduction;
}

}  // namespace offtrace::triage
