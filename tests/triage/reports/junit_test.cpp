// A JUnit report of offtrace's is told from another tool's, which --junit must not replace.
#include "triage/reports/junit.h"

#include <gtest/gtest.h>

namespace offtrace::triage::junit {
namespace {

TEST(Junit, KnowsItsOwnReports) {
  const Suite suite = {"a \"name\" >", {{"case", Result::Error, "message"}}};
  EXPECT_TRUE(is_own_report(to_xml({&suite, 1})));
  EXPECT_FALSE(is_own_report("notes"));
  EXPECT_FALSE(is_own_report(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="unit" tests="1" assertions="1" errors="0" failures="0" skipped="0" time="1">)"));
}

}  // namespace
}  // namespace offtrace::triage::junit
