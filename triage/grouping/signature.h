// What is known of a program's cause.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "triage/grouping/flips.h"

namespace offtrace::triage {

// Rises whenever the same program would get another signature. Stored ones of another version are
// taken again from their programs.
inline constexpr int kSignatureVersion = 10;

struct Signature {
  std::string summary;  // for people
  // Nothing is wrong but the line that a warning names. That is a mistake of its own, though the
  // same branches often lead to a wrong value too.
  bool of_line = false;

  // On a target with instrumentation. Where two causes both have some, they alone decide.
  Flips flips;

  // Otherwise these do: evidence that has to be equal, such as a sanitizer's frames, and the rest,
  // each piece with its weight. Only a finding's first witness has these as well as flips.
  std::string key;
  std::map<std::string, double> traits;
  std::string stray_warning;  // one that only the wrong run gives

  friend bool operator==(const Signature&, const Signature&) = default;
};

// By the best evidence that both have: flips, near misses, or traits. It is 1 or more for enough to
// have one cause. Two with other keys and no flips cannot be compared.
std::optional<double> likeness(const Signature& one, const Signature& other);

}  // namespace offtrace::triage
