// What can be told of a hit at a glance, before any time is spent on it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/diff/oracle.h"

namespace offtrace::fuzz {

struct Symptom {
  diff::Kind kind = diff::Kind::Output;
  diff::Mode mode = diff::Mode::Tracing;
  std::string crash_signature;

  static Symptom of(const diff::Judgement& divergence);
  friend bool operator<(const Symptom& left, const Symptom& right);
};

// Hashes of each construct and of each pair of one inside another, sorted and without repeats.
using Fingerprint = std::vector<std::uint64_t>;
Fingerprint fingerprint_of(std::string_view source);

// The share of `part` that `whole` has too. Near 1, a program may well hold the bug of `part`.
double share_contained(const Fingerprint& part, const Fingerprint& whole);

}  // namespace offtrace::fuzz
