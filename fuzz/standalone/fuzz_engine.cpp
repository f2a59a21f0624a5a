// fuzz_tracing and fuzz_optimizer: the libFuzzer targets that compare OFFTRACE_MODE with the
// interpreter. The variable OFFTRACE_FAULT names faults to switch on.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "fuzz/in_process.h"
#include "fuzz/standalone/libfuzzer_hooks.h"
#include "support/error.h"

namespace offtrace::fuzz {
namespace {

constexpr diff::Mode kMode = diff::Mode::OFFTRACE_MODE;

// libFuzzer counts these as coverage, and clears them before each input.
alignas(8) __attribute__((
    section("__libfuzzer_extra_counters"))) std::array<std::uint8_t, 1 << 15> jit_features;

runtime::FaultSet faults_from_environment() {
  const char* names = std::getenv("OFFTRACE_FAULT");
  try {
    return parse_faults(names != nullptr ? names : "");
  } catch (const support::Error& error) {
    std::fprintf(stderr, "OFFTRACE_FAULT: %s\n", error.what());
    std::_Exit(2);
  }
}

}  // namespace

Profile hooks_profile() {
  return profile_for(kMode);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const runtime::FaultSet faults = faults_from_environment();
  const auto report = find_mismatch(text_of(data, size), kMode, faults, jit_features);
  if (!report) return 0;
  std::fputs(report->c_str(), stderr);
  std::abort();
}

}  // namespace offtrace::fuzz
