// No option that names an output destroys an input, or a file that is something else.
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"

namespace offtrace::tests {
namespace {

using OutputFiles = CampaignTest;

TEST_F(OutputFiles, NeverReplaceWhatTheyShouldNot) {
  const std::string program = "<?php echo 1; echo 2;\n";
  const std::vector<std::pair<std::string, std::string>> files = {
      {"mine.php", program},
      {"0.php", "<?php // by hand\n"},
      {"notes.txt", "notes"},
      {"test.php", "<?php 3;"},
      {"c/report.html", "<!doctype html>"}};
  for (const auto& [name, text] : files) folder_.put(name, text);
  folder_.put("other/coverage.json", R"({"lines": 3})");
  result_of("fuzz --runs 1 --out c");
  for (const char* line :
       {"o reduce - --out mine.php --test true <mine.php",
        "cat mine.php | o reduce - --out mine.php --test true",
        "ln -s mine.php link.php; o reduce mine.php --out link.php --test true",
        "o reduce mine.php --out test.php --test \"true $PWD/test.php\"",
        "o reduce mine.php --out notes.txt --test true", "o report c -o mine.php", "o report c",
        "o report c -o c/stats.json", "o replay mine.php --junit notes.txt", "o gen --out .",
        "o fuzz --runs 1 --out other"}) {
    EXPECT_EQ(shell(std::string(R"(o() { "$OFFTRACE" "$@"; }; )") + line).exit_code, 2) << line;
    for (const auto& [name, text] : files)
      EXPECT_EQ(support::read_file(folder_ / name), text) << line;
  }
  EXPECT_EQ(stored("other/coverage.json")["lines"], 3);
}

TEST_F(OutputFiles, ReplaceTheirOwnEarlierResults) {
  folder_.put("mine.php", "<?php echo 1; echo 2;\n");
  result_of("fuzz --runs 1 --out c");
  for (const char* line : {"report c -o page", "gen --out programs",
                           "reduce mine.php --out small --test 'grep -q \"php.*\" mine.php'"}) {
    for (int run = 0; run < 2; ++run) EXPECT_EQ(offtrace(line).exit_code, 0) << line;
  }
}

}  // namespace
}  // namespace offtrace::tests
