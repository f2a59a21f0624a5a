// What can be told of a hit at a glance, before any time is spent on it.
#pragma once

#include <string>

#include "engine/diff/oracle.h"
#include "fuzz/findings/fingerprint.h"

namespace offtrace::fuzz {

struct Symptom {
  diff::Kind kind = diff::Kind::Output;
  diff::Mode mode = diff::Mode::Tracing;
  std::string crash_signature;

  static Symptom of(const diff::Judgement& divergence);
  friend bool operator<(const Symptom& left, const Symptom& right);
};

}  // namespace offtrace::fuzz
