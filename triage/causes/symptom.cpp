#include "triage/causes/symptom.h"

#include <tuple>

namespace offtrace::triage {

Symptom Symptom::of(const harness::Judgement& divergence) {
  const harness::Run& run = divergence.failing();
  return {divergence.kind, run.configuration.mode, run.outcome.signature};
}

bool operator<(const Symptom& left, const Symptom& right) {
  return std::tie(left.kind, left.mode, left.crash_signature) <
         std::tie(right.kind, right.mode, right.crash_signature);
}

}  // namespace offtrace::triage
