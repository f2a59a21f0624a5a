// Functions whose results a JIT may change by right, and stand-ins that give other results.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "harness/model/target.h"

namespace offtrace::harness::php {

// The numbers that the fakes give: the first, and what each call adds.
struct FakeValues {
  long long first;
  long long step;
  // Whether a real run could have had them. A program may well take other ways with any others, and
  // so leave out work.
  bool is_likely;
};

// A program that depends on a result shows it with one of these: rising, steady, or huge and
// falling.
inline constexpr std::array<FakeValues, 3> kFakeValues = {
    {{13'571'113, 100'003, true}, {1'234'567, 0, true}, {1LL << 36, -100'003, false}}};

// Takes the functions away in `ini`, and returns a prelude that defines them anew.
std::string fake_functions(Ini& ini, const FakeValues& values, bool with_timers);

// The same for the memory in use alone, which rises for good, so that a loop that waits for it
// ends.
std::string fake_memory(Ini& ini);
// What a run with that has left out, by its notes.
std::optional<Omission> omission_of_memory(std::string_view notes);

// What a run with fake_functions() is a variant of, if its notes say that it called a fake.
std::optional<Variant> variant_for(std::string_view notes, const FakeValues& values);

}  // namespace offtrace::harness::php
