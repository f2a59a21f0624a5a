#include "fuzz/campaign/ledger.h"

#include <algorithm>
#include <random>

#include "support/interrupt.h"
#include "support/random.h"

namespace offtrace::fuzz {
namespace {

using support::Seconds;
using Lock = std::lock_guard<std::mutex>;

constexpr Seconds kStatusInterval{0.25};
constexpr int kStatusesPerSave = 8;
constexpr int kStatusesPerFullSave = 120;

// A mask also cures some unknown bugs by chance, so a few of the hits that it explains are kept.
constexpr std::uint64_t kExplainedHitsPerSample = 20;

// A new finding is worth the new features of this many average programs.
constexpr double kFindingGain = 30;
// A bug that is met again costs this many, which steers the generator away from what led to it.
constexpr double kRepeatLoss = 10;

// Mutants of a program that is large, slow or broken would be so too.
bool suits_corpus(const Candidate& candidate, const diff::Judgement& judgement) {
  const diff::Outcome& reference = judgement.reference();
  return judgement.verdict == diff::Verdict::Agree && reference.exit_code == 0 &&
         candidate.program.source.size() < 10'000 && reference.output.size() < 50'000 &&
         reference.steps < 20'000 && reference.elapsed < Seconds(0.25);
}

void count_trial(Counts& counts, const Candidate& candidate, const diff::Judgement& judgement) {
  const auto any_traced = [&](auto test) {
    return std::ranges::any_of(judgement.runs, [&](const diff::Run& run) {
      return run.configuration.mode == diff::Mode::Tracing && test(run.outcome.jit);
    });
  };
  const diff::Outcome& reference = judgement.reference();
  ++counts.programs;
  counts.mutants += candidate.source != Source::Generator;
  counts.valid += reference.end == diff::End::Finished && reference.exit_code == 0;
  counts.inconclusive += judgement.verdict == diff::Verdict::Inconclusive;
  counts.traced += any_traced([](const diff::JitActivity&) { return true; });
  counts.compiled += any_traced([](const diff::JitActivity& jit) { return jit.ran; });
  counts.side_traced +=
      any_traced([](const diff::JitActivity& jit) { return jit.side_traces > 0; });
}

Stats checked_stats(const CampaignFolder& folder, const diff::TargetInfo& target,
                    const CampaignOptions& options) {
  Stats stats = folder.load_stats();
  stats.set_target(target.name, target.is_php, options.folder.string());
  return stats;
}

}  // namespace

Ledger::Ledger(diff::Target& target, const CampaignOptions& options)
    : options_(options),
      folder_(CampaignFolder::hold(options.folder)),
      stats_(checked_stats(folder_, target.info(), options)),
      earlier_(stats_.counts),
      coverage_(folder_.load_coverage()),
      triage_(target, {.folder = options.folder,
                       .known = options.known,
                       .limits = options.limits,
                       .target_arguments = options.target_arguments,
                       .jobs = options.jobs,
                       .on_note = options.on_note}),
      planner_(profile_for(target.info()), options.guided, options.seeds),
      earlier_hits_(folder_.load_hits()),
      jobs_running_(options.jobs) {
  choose_stream();
  for (CorpusEntry& entry : folder_.load_corpus())
    planner_.add_to_corpus({std::move(entry.source)});
  for (const KnownBug& bug : triage_.known()) backlog_.learn(bug.fingerprint);
  for (const StoredFinding& finding : triage_.findings()) backlog_.learn(finding.fingerprint);
  clock_ = {};
  save(false);
}

void Ledger::choose_stream() {
  std::vector<Stream>& streams = stats_.streams;
  Stream chosen = {.shard = options_.shard};
  if (options_.seed) {
    chosen.seed = *options_.seed;
  } else {
    // Another shard's seed would give the programs that it has already tried.
    const auto last = std::find_if(streams.rbegin(), streams.rend(),
                                   [&](const Stream& each) { return each.shard == chosen.shard; });
    chosen.seed = last == streams.rend() ? std::random_device()() : last->seed;
  }
  const auto found =
      std::ranges::find_if(streams, [&](const Stream& each) { return each.is(chosen); });
  if (found != streams.end()) {
    chosen = *found;
    streams.erase(found);
  }
  streams.push_back(chosen);
  earlier_in_stream_ = chosen.counts;
  stream_seed_ = support::derive_seed(~chosen.seed, chosen.shard.index);
}

bool Ledger::out_of_time() const {
  return options_.time && clock_.elapsed() >= *options_.time;
}

bool Ledger::has_enough_findings() const {
  return options_.stop_after && new_findings_ >= *options_.stop_after;
}

Task Ledger::next_task() {
  const Lock lock(mutex_);
  if (stopped_ || has_enough_findings() || support::interrupted()) return {};
  const bool ending = out_of_time() || (options_.runs && planned_ >= *options_.runs);
  // Whatever the limits, a run does not end in silence while it holds a hit of a new kind.
  const bool may_reduce =
      !ending || (backlog_.has_urgent() && (!out_of_time() || new_findings_ == 0));
  if (options_.reduces && may_reduce) {
    if (std::optional<Hit> hit = backlog_.take(clock_.elapsed() * options_.jobs)) {
      ++reducing_;
      return std::move(*hit);
    }
  }
  if (ending) return {};
  if (!earlier_hits_.empty()) {
    diff::Program earlier = std::move(earlier_hits_.back());
    earlier_hits_.pop_back();
    return earlier;
  }
  ++planned_;
  // The shards of one seed take turns along one sequence of programs.
  Stream& stream = stats_.streams.back();
  const std::uint64_t number = stream.next++;
  const std::uint64_t position = number * stream.shard.count + stream.shard.index;
  return Trial{planner_.plan(support::derive_seed(stream.seed, position)), number};
}

void Ledger::record_trial(const Candidate& candidate, const diff::Judgement& judgement) {
  const Observed observed = observe(judgement);
  const Lock lock(mutex_);
  count_trial(stats_.counts, candidate, judgement);
  const std::size_t new_features = coverage_.add(observed);
  if (options_.guided) planner_.reward_coverage(candidate, new_features, rarity_.add(observed));
  if (new_features == 0) return;
  last_feature_ = clock_.elapsed().count();
  if (options_.guided && suits_corpus(candidate, judgement) &&
      planner_.add_to_corpus(candidate.program)) {
    folder_.add_to_corpus({candidate.program.source, observed.features});
  }
}

void Ledger::record_sample(const Fingerprint& program) {
  const Lock lock(mutex_);
  backlog_.sample(program);
}

void Ledger::record_hit(Hit hit, bool counted_before) {
  const Lock lock(mutex_);
  stats_.counts.hits += counted_before ? 0 : 1;
  backlog_.add(std::move(hit));
}

void Ledger::record_refutation() {
  const Lock lock(mutex_);
  ++stats_.counts.refuted;
}

diff::Edges Ledger::mask() const {
  const Lock lock(mutex_);
  return mask_.edges();
}

void Ledger::ban_from_mask(diff::Edge edge) {
  const Lock lock(mutex_);
  mask_.ban(edge);
}

bool Ledger::record_explained() {
  const Lock lock(mutex_);
  ++stats_.counts.hits;
  return ++stats_.counts.explained % kExplainedHitsPerSample == 0;
}

void Ledger::settle_explained(const Hit& hit, Seconds spent) {
  const Lock lock(mutex_);
  --reducing_;
  ++stats_.counts.explained;
  backlog_.spend(hit.group, spent);
}

void Ledger::settle_refuted(const Hit& hit, Seconds spent) {
  const Lock lock(mutex_);
  --reducing_;
  ++stats_.counts.refuted;
  stats_.counts.hits -= std::min<std::uint64_t>(stats_.counts.hits, 1);
  backlog_.settle(hit.group, false, spent);
}

void Ledger::settle_abandoned(Hit hit) {
  const Lock lock(mutex_);
  --reducing_;
  backlog_.add(std::move(hit));
}

void Ledger::settle_reduced(const Hit& hit, Finding finding, Seconds spent) {
  const Fingerprint fingerprint = fingerprint_of(finding.bug.reduction.best.program.source);

  const Lock lock(mutex_);
  --reducing_;
  // Another job got there first.
  if (has_enough_findings()) return backlog_.add(hit);
  ++stats_.counts.reduced;
  backlog_.learn(hit.group, fingerprint);
  const double now = clock_.elapsed().count();
  finding.programs_before = stats_.counts.programs;
  finding.seconds_before = earlier_.seconds + now;
  const Ruling ruling = triage_.file(finding);
  const Ruling::Standing standing = ruling.standing;
  if (!hit.group.is_explained) mask_.learn(ruling.shared_cures);
  stats_.counts.known += standing == Ruling::Standing::Known;
  stats_.counts.repeats += standing == Ruling::Standing::Repeat;
  backlog_.settle(hit.group, standing == Ruling::Standing::New, spent);
  if (standing != Ruling::Standing::New) return planner_.reward(hit.candidate, -kRepeatLoss);

  last_finding_ = now;
  ++new_findings_;
  planner_.reward(hit.candidate, kFindingGain);
  save(false);
  options_.on_finding(triage_.findings().back());
}

bool Ledger::should_abandon() const {
  const Lock lock(mutex_);
  return stopped_ || has_enough_findings() || (out_of_time() && !triage_.findings().empty());
}

void Ledger::stop() {
  const Lock lock(mutex_);
  stopped_ = true;
}

void Ledger::job_ended() {
  const Lock lock(mutex_);
  if (--jobs_running_ == 0) all_ended_.notify_all();
}

Status Ledger::status() const {
  Counts total = stats_.counts;
  total.seconds = earlier_.seconds + clock_.elapsed().count();
  return {.target = stats_.target,
          .seed = stats_.streams.back().seed,
          .run = total - earlier_,
          .total = total,
          .corpus = planner_.corpus_size(),
          .features = coverage_.features.size(),
          .opcodes = coverage_.opcodes.size(),
          .waiting = backlog_.size() + earlier_hits_.size(),
          .reducing = reducing_,
          .findings = triage_.findings().size(),
          .new_findings = new_findings_,
          .last_finding = last_finding_,
          .last_feature = last_feature_};
}

void Ledger::save(bool everything) {
  const Status now = status();
  stats_.counts.seconds = now.total.seconds;
  stats_.streams.back().counts = earlier_in_stream_ + now.run;
  stats_.record({now.total.seconds, now.total.programs, now.features, now.findings});
  folder_.save(stats_);
  if (!everything) return;
  folder_.save(coverage_);
  std::vector<diff::Program> hits = backlog_.programs();
  hits.insert(hits.end(), earlier_hits_.begin(), earlier_hits_.end());
  folder_.replace_hits(hits);
}

void Ledger::watch() {
  std::unique_lock lock(mutex_);
  for (int tick = 1; jobs_running_ > 0; ++tick) {
    options_.on_status(status());
    if (tick % kStatusesPerSave == 0) save(tick % kStatusesPerFullSave == 0);
    all_ended_.wait_for(lock, kStatusInterval, [this] { return jobs_running_ == 0; });
  }
}

CampaignResult Ledger::close() {
  const Lock lock(mutex_);
  save(true);
  return {status(), triage_.findings()};
}

}  // namespace offtrace::fuzz
