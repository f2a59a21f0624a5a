// How a program goes wrong, as one can tell at a glance.
#pragma once

#include <string>

#include "harness/oracle.h"

namespace offtrace::triage {

struct Symptom {
  harness::Kind kind = harness::Kind::Output;
  harness::Mode mode = harness::Mode::Tracing;
  std::string crash_signature;

  static Symptom of(const harness::Judgement& divergence) {
    const harness::Run& failing = divergence.failing();
    return {divergence.kind, failing.configuration.mode, failing.outcome.signature};
  }
};

}  // namespace offtrace::triage
