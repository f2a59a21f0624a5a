// Each fault has a program in corpus/faults that it breaks.
#include "engine/runtime/faults.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "harness/builtin/execute.h"
#include "harness/phpt/phpt.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::harness::builtin {
namespace {

namespace fs = std::filesystem;
using runtime::FaultInfo;

const fs::path kPrograms = fs::path(OFFTRACE_SOURCE_DIR) / "corpus" / "faults";

std::string program_for(const FaultInfo& fault) {
  const std::string name = std::string(fault.name) + ".phpt";
  return *Phpt::parse(support::read_file(kPrograms / name), name).find("FILE");
}

class Faults : public testing::TestWithParam<std::size_t> {};

TEST_P(Faults, BreaksItsProgram) {
  const FaultInfo& fault = runtime::kFaults[GetParam()];
  const std::string source = program_for(fault);
  EngineRequest request{.source = source, .checkers = true};
  const Outcome right = execute(request);
  ASSERT_EQ(right.end, End::Finished) << right.message;

  request.faults.add(fault.fault);
  request.checkers = false;
  EXPECT_EQ(execute(request).output == right.output, fault.needs_checker);
  if (fault.needs_checker) {
    request.checkers = true;
    EXPECT_EQ(execute(request).end, End::CheckFailed);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Faults, testing::Range<std::size_t>(0, runtime::kFaults.size()),
                         [](const auto& row) {
                           return support::replace_all(runtime::kFaults[row.param].name, "-", "_");
                         });

}  // namespace
}  // namespace offtrace::harness::builtin
