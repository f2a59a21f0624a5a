#include "fuzz/libfuzzer/in_process.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "engine/runtime/faults.h"
#include "fuzz/libfuzzer/bucket.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

constexpr std::size_t kOutputShown = 400;

std::string report(const harness::builtin::EngineRequest& request, const Comparison& compared) {
  const auto& [reference, result, difference] = compared;
  const harness::Kind kind = difference.value_or(harness::Kind::Check);
  const harness::Mode mode = request.mode;
  const std::string cause = cause_of(request, result);
  // One wrong value may show as output, as a warning, as a wrong exit or as an endless loop.
  const std::string_view bucket = is_named_by_checker(result) ? "check" : "miscompile";
  const std::string_view expected = reference.output;
  const std::string_view actual = result.output;
  const std::size_t parting =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first -
      expected.begin();
  const std::size_t from = parting - std::min(parting, kOutputShown / 4);
  return bucket_line(bucket, cause) +
         support::printable(fmt::format("ERROR: offtrace: {} differs from the interpreter: {}\n"
                                        "bucket: {}\n"
                                        "interpreter, from byte {}:\n{}\n{}:\n{}\n",
                                        name_of(mode),
                                        result.message.empty() ? name_of(kind) : result.message,
                                        cause, from, expected.substr(from, kOutputShown),
                                        name_of(mode), actual.substr(from, kOutputShown)));
}

}  // namespace

runtime::FaultSet parse_faults(std::string_view names) {
  runtime::FaultSet faults;
  for (const std::string& name : support::split_command(support::replace_all(names, ",", " "))) {
    const std::optional<runtime::Fault> fault = runtime::find_fault(name);
    if (!fault)
      throw support::Error(
          fmt::format("there is no fault named '{}'; see `offtrace faults`", name));
    faults.add(*fault);
  }
  return faults;
}

Profile profile_for(harness::Mode mode) {
  return Profile::for_embedded_engine(mode == harness::Mode::Tracing);
}

runtime::FaultSet faults_from_environment() {
  const char* names = std::getenv("OFFTRACE_FAULT");
  try {
    return parse_faults(names != nullptr ? names : "");
  } catch (const support::Error& error) {
    fmt::print(stderr, "OFFTRACE_FAULT: {}\n", error.what());
    std::_Exit(2);
  }
}

std::optional<std::string> find_mismatch(std::string_view source, harness::Mode mode,
                                         runtime::FaultSet faults,
                                         std::span<std::uint8_t> counters) {
  const harness::builtin::EngineRequest request = {
      .source = source, .mode = mode, .faults = faults};
  const Comparison compared = compare_with_interpreter(request);
  if (!counters.empty()) {
    for (const std::uint32_t feature : compared.result.features)
      counters[feature % counters.size()] = 1;
  }
  if (!compared.difference) return std::nullopt;
  return report(request, compared);
}

}  // namespace offtrace::fuzz
