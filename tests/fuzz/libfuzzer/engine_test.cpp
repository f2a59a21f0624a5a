// The generator and the libFuzzer targets' logic, against the built-in engine and real PHP.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/runtime/faults.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/libfuzzer/in_process.h"
#include "fuzz/mutators/next_input.h"
#include "fuzz/target_programs.h"
#include "harness/builtin/builtin_target.h"
#include "harness/oracle/oracle.h"
#include "harness/php/php_target.h"
#include "support/error.h"
#include "tests/common/real_php.h"

namespace offtrace::fuzz {
namespace {

using harness::Mode;
using testing::HasSubstr;

std::string source_for(std::uint64_t seed, const Profile& profile) {
  return syntax::print(generate(seed, profile).tree);
}

std::string next_input(std::string_view source, std::string_view donor, std::uint64_t seed,
                       std::size_t most) {
  return fuzz::next_input(source, donor, seed, most, Profile::for_engine());
}

// A campaign that resumes, or is split among jobs, meets its seeds in another order. That they give
// the same programs with every compiler takes two builds to show: see ci/compare-compilers.
TEST(GeneratedPrograms, DoNotDependOnWhatWasMadeBefore) {
  const auto make = [](std::uint64_t seed) {
    return source_for(seed, Profile::for_php(805)) +
           next_input(source_for(seed, Profile::for_engine()), "", seed, 8192);
  };
  std::array<std::string, 100> made;
  for (std::size_t seed = 0; seed < made.size(); ++seed) made[seed] = make(seed);
  for (std::size_t seed = made.size(); seed-- > 0;)
    ASSERT_EQ(make(seed), made[seed]) << "seed " << seed;
}

TEST(GeneratedPrograms, PrintTheSameOnTheEngineAsOnPhp) {
  REQUIRE_INSTALLED(tests::php_85());
  const auto engine = harness::builtin::open();
  const auto php = harness::php::open({.path = tests::php_85()});
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const harness::Subject subject = {source_for(seed, Profile::for_engine())};
    const harness::RunOptions patiently = {.limits = harness::kGenerousLimits};
    const harness::Outcome ours = engine->run(subject, {}, patiently);
    ASSERT_EQ(ours.end, harness::End::Finished) << "seed " << seed << ": " << ours.message;
    ASSERT_EQ(ours.output, php->run(subject, {}, patiently).output) << "seed " << seed;
  }
}

void expect_valid_and_hot(const std::string& path) {
  constexpr int kPrograms = 200;
  const auto php = harness::php::open(
      {.path = path, .ini = {{"opcache.jit_hot_loop", "2"}, {"opcache.jit_hot_side_exit", "2"}}});
  const harness::Configuration tracing = php->profile().matrix({})[1];
  int valid = 0;
  int traced = 0;
  int typed = 0;  // these change their inputs late, so as to take side exits
  int side_traced = 0;
  for (int seed = 0; seed < kPrograms; ++seed) {
    const Program program = generate(seed, profile_for(php->info()));
    const harness::Subject subject = {syntax::print(program.tree)};
    const harness::Outcome reference = php->run(subject, {}, {.limits = harness::kGenerousLimits});
    valid += reference.end == harness::End::Finished && reference.exit_code == 0;
    const auto compiled = php->run(subject, tracing, {}).jit;
    traced += compiled.root_traces > 0;
    if (program.features[static_cast<std::size_t>(Feature::AllWild)]) continue;
    ++typed;
    side_traced += compiled.side_traces > 0;
  }
  EXPECT_GE(valid, kPrograms * 97 / 100);
  // Wild code that throws in every round gives no trace. It tests the function JIT's unwinding.
  EXPECT_GE(traced, kPrograms * 80 / 100);
  EXPECT_GE(typed, kPrograms / 3);
  EXPECT_GE(side_traced, typed * 80 / 100);
}

TEST(GeneratedPrograms, AreValidAndHotOnPhp85) {
  REQUIRE_INSTALLED(tests::php_85());
  expect_valid_and_hot(tests::php_85());
}

TEST(GeneratedPrograms, AreValidAndHotOnPhp82) {
  REQUIRE_INSTALLED(tests::php_82());
  expect_valid_and_hot(tests::php_82());
}

TEST(InProcess, TakesAnyBytes) {
  for (const char* source :
       {"", "\xFF\x01", "<?php (", "<?php while (true);", "<?php yield;",
        "<?php // offtrace: no_such=1\necho 1;", "<?php function f() { f(); } f();"}) {
    EXPECT_EQ(find_mismatch(source, Mode::Tracing, {}), std::nullopt) << source;
    EXPECT_THAT(next_input(source, source, 1, 4096), testing::StartsWith("<?php")) << source;
  }
}

TEST(InProcess, InputsFollowFromTheSeedAndFit) {
  const std::string parent = source_for(1, Profile::for_engine());
  EXPECT_EQ(next_input(parent, "", 2, 4096), next_input(parent, "", 2, 4096));
  EXPECT_NE(next_input(parent, "", 2, 4096), next_input(parent, "", 3, 4096));
  for (std::uint64_t seed = 0; seed < 30; ++seed)
    EXPECT_LE(next_input(parent, "", seed, 700).size(), 700U);
}

TEST(InProcess, RefusesAnUnknownFault) {
  EXPECT_TRUE(parse_faults("").empty());
  EXPECT_TRUE(parse_faults("early-last-use,stale-flags").has(runtime::Fault::StaleFlags));
  EXPECT_THAT([] { parse_faults("stale"); },
              testing::ThrowsMessage<support::Error>(HasSubstr("'stale'")));
}

// What libFuzzer does, less the corpus: each input is a mutant of the last, or a fresh program.
std::optional<std::string> first_mismatch(runtime::FaultSet faults, std::uint64_t inputs,
                                          std::span<std::uint8_t> counters = {}) {
  std::string input;
  for (std::uint64_t seed = 0; seed < inputs; ++seed) {
    input = next_input(input, "", seed, 4096);
    if (auto report = find_mismatch(input, Mode::Tracing, faults, counters)) return *report + input;
  }
  return std::nullopt;
}

TEST(InProcess, FindsAFault) {
  EXPECT_THAT(first_mismatch(parse_faults("dropped-finally-temp"), 20'000),
              testing::Optional(
                  testing::ContainsRegex("^ASSERTION FAILED: check FuzzerHash=[a-z]{8}\nERROR: ")));
}

TEST(InProcess, ACauseKeepsItsBucketLineAndSharesItWithNoOther) {
  constexpr int kHits = 3;
  const Profile profile = profile_for(Mode::Tracing);
  std::set<std::string> all;
  for (const char* fault : {"early-last-use", "evicted-invariant", "zero-before-select"}) {
    std::set<std::string> lines;
    int hits = 0;
    for (std::uint64_t seed = 0; seed < 20'000 && hits < kHits; ++seed) {
      const auto report =
          find_mismatch(source_for(seed, profile), Mode::Tracing, parse_faults(fault));
      if (!report) continue;
      ++hits;
      lines.insert(report->substr(0, report->find('\n')));
    }
    EXPECT_EQ(hits, kHits) << fault;
    EXPECT_THAT(lines, testing::SizeIs(1)) << fault;
    all.merge(lines);
  }
  EXPECT_THAT(all, testing::SizeIs(3));
}

}  // namespace
}  // namespace offtrace::fuzz
