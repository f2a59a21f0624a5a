// What can be told of a hit at a glance, before any time is spent on it.
#pragma once

#include <string>

#include "harness/oracle.h"
#include "triage/causes/fingerprint.h"

namespace offtrace::triage {

struct Symptom {
  harness::Kind kind = harness::Kind::Output;
  harness::Mode mode = harness::Mode::Tracing;
  std::string crash_signature;

  static Symptom of(const harness::Judgement& divergence);
  friend bool operator<(const Symptom& left, const Symptom& right);
};

}  // namespace offtrace::triage
