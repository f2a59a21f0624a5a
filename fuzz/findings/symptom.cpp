#include "fuzz/findings/symptom.h"

#include <algorithm>
#include <tuple>

#include "reducers/triage/constructs.h"
#include "support/hash.h"

namespace offtrace::fuzz {

Symptom Symptom::of(const diff::Judgement& divergence) {
  const diff::Run& run = divergence.failing();
  return {divergence.kind, run.configuration.mode, run.outcome.signature};
}

bool operator<(const Symptom& left, const Symptom& right) {
  return std::tie(left.kind, left.mode, left.crash_signature) <
         std::tie(right.kind, right.mode, right.crash_signature);
}

Fingerprint fingerprint_of(std::string_view source) {
  Fingerprint fingerprint;
  for (const std::string& construct : reducers::constructs_in(source)) {
    fingerprint.push_back(support::stable_hash(construct));
  }
  std::ranges::sort(fingerprint);
  return fingerprint;
}

double share_contained(const Fingerprint& part, const Fingerprint& whole) {
  if (part.empty()) return 1;
  const auto shared = std::ranges::count_if(
      part, [&](std::uint64_t label) { return std::ranges::binary_search(whole, label); });
  return static_cast<double>(shared) / static_cast<double>(part.size());
}

}  // namespace offtrace::fuzz
