#include "harness/php/ssa_dump.h"

#include <gmock/gmock.h>

#include "harness/php/php_target.h"
#include "tests/common/real_php.h"

namespace offtrace::harness::php {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

TEST(SsaDump, GivesTypesElementsAndRangesOnEachPhp) {
  for (const std::string& path : {tests::php_85(), tests::php_82()}) {
    REQUIRE_INSTALLED(path);
    const Beliefs beliefs = open({.path = path})
                                ->beliefs_about({R"(<?php class resource_ref {}
        function f(int $a, $b, ?resource_ref $c) {
          return [$masked = $a & 7, $next = $a + 1, $row = [1, 'a' => 2.5], $none = [],
                  $object = $c, $test = $b > 1, $unknown = $b];
        })"},
                                                {})
                                .value();
    EXPECT_EQ(beliefs.at("masked"), (Belief{.types = {"int"}, .least = 0, .most = 7}));
    EXPECT_EQ(beliefs.at("next"), (Belief{.types = {"float", "int"}, .least = INT64_MIN + 1}));
    EXPECT_EQ(beliefs.at("row"), (Belief{{"array"}, {"float", "int"}}));
    EXPECT_THAT(beliefs.at("none").of_elements, IsEmpty());
    EXPECT_THAT(beliefs.at("object").types, ElementsAre("null", "object"));
    EXPECT_THAT(beliefs.at("test").types, ElementsAre("false", "true"));
    EXPECT_THAT(beliefs.at("unknown").types, SizeIs(9));
    EXPECT_THAT(beliefs.at("unknown").of_elements, SizeIs(9));
  }
}

TEST(SsaDump, PassesOverAnAssignmentWhoseResultIsNotUsed) {
  EXPECT_THAT(read_ssa_dump("0004 ASSIGN #3.CV3($i) [undef] -> #11.CV3($i) [long] int(0)\n"),
              IsEmpty());
}

}  // namespace
}  // namespace offtrace::harness::php
