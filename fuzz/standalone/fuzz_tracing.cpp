// The libFuzzer target for the built-in tracing JIT. OFFTRACE_FAULT names faults to switch on.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "fuzz/in_process.h"
#include "support/error.h"

namespace {

using offtrace::fuzz::next_input;

// libFuzzer counts these as coverage, and clears them before each input.
alignas(8) __attribute__((
    section("__libfuzzer_extra_counters"))) std::array<std::uint8_t, 1 << 15> jit_features;

offtrace::runtime::FaultSet faults_from_environment() {
  const char* names = std::getenv("OFFTRACE_FAULT");
  try {
    return offtrace::fuzz::parse_faults(names != nullptr ? names : "");
  } catch (const offtrace::support::Error& error) {
    std::fprintf(stderr, "OFFTRACE_FAULT: %s\n", error.what());
    std::_Exit(2);
  }
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

std::size_t copy_out(const std::string& text, std::uint8_t* out) {
  return text.copy(reinterpret_cast<char*>(out), text.size());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const offtrace::runtime::FaultSet faults = faults_from_environment();
  const auto report = offtrace::fuzz::find_mismatch(
      text_of(data, size), offtrace::diff::Mode::Tracing, faults, jit_features);
  if (!report) return 0;
  std::fputs(report->c_str(), stderr);
  std::abort();
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return copy_out(next_input(text_of(data, size), {}, seed, most), data);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* donor, std::size_t donor_size,
                                                 std::uint8_t* out, std::size_t most,
                                                 unsigned seed) {
  return copy_out(next_input(text_of(data, size), text_of(donor, donor_size), seed, most), out);
}
