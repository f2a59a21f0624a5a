// What is known of a bug's cause, in a form that can be compared between programs.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "triage/cures/cures.h"

namespace offtrace::triage {

// Rises whenever the same program would get another signature. Stored findings of another version
// are diagnosed again from their reproducers.
inline constexpr int kSignatureVersion = 4;

struct Signature {
  // Evidence that leaves no doubt, such as a sanitizer's frames. Unequal keys never match.
  std::string key;
  // The rest of the evidence, each piece with its weight.
  std::map<std::string, double> traits;
  std::string summary;  // for people
  // On real PHP. Where two signatures both have them, the rest can only tip the balance.
  Cures cures;

  friend bool operator==(const Signature&, const Signature&) = default;
};

// How like each of `earlier` the signature is: from 0, for nothing in common, to 1.
std::vector<double> likenesses(std::span<const Signature> earlier, const Signature& signature);

// Weighs cures in that code by these bugs.
CureScale scale_for(std::span<const Signature> signatures, const std::string& code_id);

// Which of `earlier` is the most like `signature`, if any is alike enough to have the same cause.
std::optional<std::size_t> find_cause(std::span<const Signature> earlier,
                                      const Signature& signature);

// An order in which each is as unlike those before it as can be.
std::vector<std::size_t> most_unlike_first(std::span<const Signature> signatures);

}  // namespace offtrace::triage
