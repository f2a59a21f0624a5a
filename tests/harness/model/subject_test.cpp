#include "harness/model/subject.h"

#include <gtest/gtest.h>

#include <functional>
#include <set>

namespace offtrace::harness {
namespace {

TEST(Subject, HashesAllThatCanChangeARun) {
  const std::vector<std::function<void(Subject&)>> changes = {
      [](Subject& it) { it.script = "a"; },
      [](Subject& it) { it.files["a"] = "a"; },
      [](Subject& it) { it.ini["a"] = "a"; },
      [](Subject& it) { it.arguments = {"a"}; },
      [](Subject& it) {
        it.arguments = {"a", "b"};
      },
      [](Subject& it) { it.arguments = {"a\", \"b"}; },
      [](Subject& it) { it.input = "a"; },
      [](Subject& it) { it.input = "\xff"; },
      [](Subject& it) { it.input = "\xfe"; },
      [](Subject& it) { it.environment["a"] = "a"; },
      [](Subject& it) { it.requests = 2; },
      [](Subject& it) {
        it.place = {"/", "a"};
      },
      [](Subject& it) {
        it.place = {"/", "a", true};
      },
      [](Subject& it) { it.is_test = true; },
      [](Subject& it) { it.cleanup = "a"; },
      [](Subject& it) { it.has_real_clock = true; },
      [](Subject& it) { it.has_own_settings = true; },
      [](Subject& it) { it.is_command = true; },
      [](Subject& it) { it.other_command = {"a"}; },
      [](Subject& it) { it.runs_without_preloading = true; },
      [](Subject& it) { it.php_ini = "a"; },
      [](Subject& it) { it.inherited["a"] = "a"; },
      [](Subject& it) { it.web_requests.emplace_back(); },
      [](Subject& it) { it.ignored.emplace_back("a"); },
      [](Subject& it) { it.prelude = "a"; },
      [](Subject& it) { it.fakes = Fakes::Rising; },
      [](Subject& it) { it.workers = 2; },
      [](Subject& it) { it.homes["/a.php"] = "a.inc"; },
      [](Subject& it) { it.uncached = {"a"}; },
      [](Subject& it) { it.stand_ins["a"] = "a"; },
  };
  std::set<std::uint64_t> hashes = {Subject().hash()};
  for (const auto& change : changes) {
    Subject subject;
    change(subject);
    EXPECT_TRUE(hashes.insert(subject.hash()).second) << &change - changes.data();
  }
}

}  // namespace
}  // namespace offtrace::harness
