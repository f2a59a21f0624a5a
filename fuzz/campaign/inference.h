// Checks the types and ranges that a compiler infers against the values that really occur.
//
// A wrong inference does no harm until something relies on it, and in most programs nothing does.
// So three versions are made of one program, which differ at its expressions:
//
//   named     `$probe7 = E`, so that the compiler's dump says what it believes of E
//   checked   `believed(E, 7, ...)`, which the interpreter runs until a value belies that
//   exposed   at that one place, a test that the belief decides wrongly is printed
//
// Only the last is a candidate, and it is judged like any other. So a finding is never a mere claim
// about a dump: plain php prints the wrong answer.
#pragma once

#include <optional>

#include "engine/syntax/ast.h"
#include "harness/model/target.h"

namespace offtrace::fuzz {

struct Probing {
  harness::Outcome checked;
  // Unless all that was believed is true. If the compiler fails on the named version, it is that.
  std::optional<harness::Subject> exposed;
};

// The seed chooses the places.
Probing probe_inferences(harness::Target& target, const syntax::Node& program, std::uint64_t seed,
                         const harness::Limits& limits);

}  // namespace offtrace::fuzz
