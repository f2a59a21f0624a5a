// The generator and the mutators as a coverage-guided fuzzer wants them: from bytes to bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/generator/profile.h"

namespace offtrace::fuzz {

// A mutant of `source`, perhaps with code from `donor`, or else a fresh program. Either may be any
// bytes. Empty if nothing fits in `most_bytes`. The same arguments give the same result.
std::string next_input(std::string_view source, std::string_view donor, std::uint64_t seed,
                       std::size_t most_bytes, const Profile& profile);

}  // namespace offtrace::fuzz
