#include "harness/php/binary/code_map.h"

#include <gmock/gmock.h>

#include <set>

#include "support/files.h"
#include "support/process.h"

namespace offtrace::harness::php {
namespace {

// A compiler of one function, built without optimization.
CodeMap map_of(const std::string& body) {
  const support::ScratchFolder folder;
  const std::filesystem::path source = folder.put(
      "ir.c", "#include <assert.h>\nvoid act(void);\nvoid ir_fold(int a, int b) {" + body + "}\n");
  const support::ProcessResult built = support::run_process(
      {{"/usr/bin/env", "gcc", "-shared", "-fPIC", source, "-o", folder / "ir.so"}},
      {.timeout = support::Seconds(60)});
  EXPECT_TRUE(built.succeeded()) << built.errors;
  return {folder / "ir.so", {}};
}

std::size_t count_conditions(const CodeMap& map) {
  std::set<Edge> firsts;
  for (const Edge edge : map.edges()) firsts.insert(map.first_of_condition(edge));
  return firsts.size();
}

TEST(CodeMap, TakesBothWaysIntoOneBodyForOneCondition) {
  EXPECT_EQ(count_conditions(map_of("if (a) act(); if (b) act();")), 4U);
  EXPECT_EQ(count_conditions(map_of("if (a || b) act();")), 3U);
}

TEST(CodeMap, HasNoEdgeThatWouldOnlySilenceAnAssertion) {
  EXPECT_THAT(map_of("assert(a > 0); if (b) act();").edges(), testing::SizeIs(2));
}

}  // namespace
}  // namespace offtrace::harness::php
