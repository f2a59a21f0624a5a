#include "fuzz/libfuzzer/input_judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/libfuzzer/bucket.h"
#include "fuzz/target_programs.h"
#include "harness/model/instrumentation.h"
#include "harness/oracle/oracle.h"
#include "support/hash.h"
#include "support/text.h"
#include "triage/experiments/build_cache.h"

namespace offtrace::fuzz {
namespace {

constexpr harness::Limits kLimits = {.timeout = support::Seconds(1)};

}  // namespace

InputJudge::InputJudge(harness::Target& target, std::vector<std::filesystem::path> known)
    : target_(target) {
  if (!target.info().jit_problem.empty()) throw support::Error(target.info().jit_problem);
  if (const harness::Instrumentation* compiler = target.instrumentation()) {
    for (const harness::Piece& piece : compiler->pieces()) {
      for (std::uint32_t count = 0; count < piece.blocks; ++count) dark_.push_back(dark_.size());
    }
  }
  if (known.empty()) return;
  pipeline_.emplace(std::vector{&target},
                    with_ordinary_programs(target.info(), {.known = std::move(known),
                                                           .cache = triage::usual_cache_folder()}));
  pipeline_->prepare();
}

std::optional<std::string> InputJudge::find_mismatch(std::string_view source,
                                                     std::span<std::uint8_t> counters) {
  const harness::Subject subject{std::string(source)};
  // The file alone has to say what goes wrong, so the settings are among those that triage tries.
  const harness::Judgement suspicion =
      harness::Oracle(target_,
                      {.limits = kLimits, .feedback = true, .blocks = dark_, .hasty = true})
          .glance(subject,
                  target_.profile().for_trial(subject, std::nullopt, support::stable_hash(source)));
  for (const harness::Run& run : suspicion.runs) {
    const harness::Blocks& reached = run.outcome.blocks;
    for (const harness::Block block : reached) counters[block % counters.size()] = 1;
    if (!reached.empty())
      std::erase_if(
          dark_, [&](harness::Block block) { return std::ranges::binary_search(reached, block); });
  }
  if (!suspicion.diverges()) return std::nullopt;

  triage::Hit hit(target_, {.subject = subject}, suspicion, {.limits = kLimits});
  if (pipeline_ && pipeline_->process(hit).kind == triage::Disposition::Kind::Known)
    return std::nullopt;
  if (!hit.confirm()) return std::nullopt;
  const harness::Judgement& judgement = hit.judgement();
  const harness::Run& failing = judgement.failing();
  const std::string cause =
      fmt::format("{} in {} {}", name_of(judgement.kind), name_of(failing.configuration.mode),
                  failing.outcome.signature);
  return bucket_line("miscompile", cause) +
         support::printable(
             fmt::format("ERROR: offtrace: {} differs from the interpreter: {}\nbucket: {}\n",
                         describe(failing.configuration), judgement.detail, cause));
}

}  // namespace offtrace::fuzz
