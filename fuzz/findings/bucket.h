// Decides which reduced programs count as the same finding.
//
// A crash or a failed check is known by its own signature. Anything else is known by its kind, its
// mode and the classes of construct that reduction could not remove. That is a rough guide to the
// cause: one bug can have several signatures, and two bugs in like code can share one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/diff/oracle.h"

namespace offtrace::fuzz {

// Stored signatures are for the reader. They are computed afresh when a finding is loaded.
inline constexpr int kSignatureVersion = 1;

// What is known of a divergence before it has been reduced.
struct Symptom {
  diff::Kind kind = diff::Kind::Output;
  diff::Mode mode = diff::Mode::Tracing;
  std::string crash_signature;

  static Symptom of(const diff::Judgement& divergence);
  friend bool operator<(const Symptom& left, const Symptom& right);
};

// Such as "output in tracing: bitwise, branch, element".
std::string bucket_signature(const Symptom& symptom, std::string_view reduced_source);

// Hashes of each construct and of each pair of one inside another, sorted and without repeats.
using Fingerprint = std::vector<std::uint64_t>;
Fingerprint fingerprint_of(std::string_view source);

// The share of `part` that `whole` has too. Near 1, a program may well hold the bug of `part`.
double share_contained(const Fingerprint& part, const Fingerprint& whole);

}  // namespace offtrace::fuzz
