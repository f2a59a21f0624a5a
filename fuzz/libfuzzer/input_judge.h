// The logic of fuzz_php: another fuzzer's inputs, judged on a target that runs in other processes.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "harness/model/target.h"
#include "triage/pipeline/pipeline.h"

namespace offtrace::fuzz {

class InputJudge {
 public:
  // `known` is as for `triage --known`, and is prepared now. Throws support::Error.
  InputJudge(harness::Target& target, std::vector<std::filesystem::path> known);

  // If the input diverges for a cause that is not known, returns a report that starts with its
  // bucket line. Each block of the compiler is marked in `counters` by the first input to reach it.
  std::optional<std::string> find_mismatch(std::string_view source,
                                           std::span<std::uint8_t> counters);

 private:
  harness::Target& target_;
  harness::Blocks dark_;
  std::optional<triage::Pipeline> pipeline_;  // only with known bugs
};

}  // namespace offtrace::fuzz
