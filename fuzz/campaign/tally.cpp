#include "fuzz/campaign/tally.h"

#include <algorithm>
#include <random>

#include "support/random.h"

namespace offtrace::fuzz {

Tally::Tally(const CampaignFolder& folder, const harness::TargetInfo& target,
             const CampaignOptions& options)
    : folder_(folder), stats_(folder.load_stats()), earlier_(stats_.counts) {
  stats_.set_target(target.name, target.family, folder.path().string());
  choose_stream(options);
}

void Tally::choose_stream(const CampaignOptions& options) {
  std::vector<Stream>& streams = stats_.streams;
  Stream chosen = {.shard = options.shard};
  if (options.seed) {
    chosen.seed = *options.seed;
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
}

// The shards of one seed take turns along one sequence of programs.
Turn Tally::next_turn() {
  Stream& stream = stats_.streams.back();
  const std::uint64_t number = stream.next++;
  const std::uint64_t position = number * stream.shard.count + stream.shard.index;
  return {support::derive_seed(stream.seed, position),
          support::derive_seed(~stream.seed, stream.shard.index), number, stream.seed, position};
}

void Tally::count_trial(const Candidate& candidate, const harness::Judgement& judgement) {
  const auto any_traced = [&](auto test) {
    return std::ranges::any_of(judgement.runs, [&](const harness::Run& run) {
      return run.configuration.mode == harness::Mode::Tracing && test(run.outcome.jit);
    });
  };
  const harness::Outcome& reference = judgement.reference();
  const std::uint64_t programs = candidate.programs();
  Counts& counts = stats_.counts;
  counts.programs += programs;
  counts.swept += candidate.functions.size();
  counts.mutants += candidate.source >= Source::Seed;
  if (reference.end == harness::End::Finished && reference.exit_code == 0) counts.valid += programs;
  if (judgement.verdict == harness::Verdict::Inconclusive) counts.inconclusive += programs;
  if (candidate.source == Source::Sweep) return;
  counts.traced += any_traced([](const harness::JitActivity&) { return true; });
  counts.compiled += any_traced([](const harness::JitActivity& jit) { return jit.ran; });
  counts.side_traced +=
      any_traced([](const harness::JitActivity& jit) { return jit.side_traces > 0; });
}

void Tally::count_triage(support::Seconds taken) {
  stats_.counts.triage_milliseconds += std::chrono::round<std::chrono::milliseconds>(taken).count();
}

void Tally::refute_hit(bool is_from_this_run) {
  ++stats_.counts.refuted;
  stats_.counts.hits -= is_from_this_run ? 1 : 0;
}

void Tally::report(Status& status, support::Seconds elapsed) const {
  status.target = stats_.target;
  status.seed = stats_.streams.back().seed;
  status.total = stats_.counts;
  status.total.seconds = earlier_.seconds + elapsed.count();
  status.run = status.total - earlier_;
}

void Tally::save(const Status& status) {
  stats_.counts.seconds = status.total.seconds;
  stats_.streams.back().counts = earlier_in_stream_ + (stats_.counts - earlier_);
  stats_.record({status.total.seconds, stats_.counts.programs, status.features, status.findings});
  folder_.save(stats_);
}

}  // namespace offtrace::fuzz
