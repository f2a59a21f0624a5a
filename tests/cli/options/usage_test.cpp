// The command line itself: help, bad usage, and `faults`.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "engine/runtime/faults.h"
#include "support/text.h"
#include "tests/cli/offtrace.h"

namespace offtrace::tests {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Usage, HelpAndVersionGoToStandardOutput) {
  const support::ScratchFolder folder;
  EXPECT_THAT(run_offtrace(folder, {"--version"}).output, StartsWith("offtrace 0."));
  const auto help = run_offtrace(folder, {"diff", "--help"});
  EXPECT_TRUE(help.succeeded());
  EXPECT_THAT(help.output, HasSubstr("--php PATH"));
  EXPECT_THAT(help.output, HasSubstr("Examples:"));
}

TEST(Usage, EveryCommandHasExamples) {
  const support::ScratchFolder folder;
  const std::string commands = run_offtrace(folder, {"__complete", ""}).output;
  ASSERT_THAT(commands, HasSubstr("replay\n"));
  for (const std::string_view line : support::split_lines(commands)) {
    const std::string command(line);
    EXPECT_THAT(run_offtrace(folder, {command, "--help"}).output,
                testing::ContainsRegex("Examples:\n.*offtrace " + command));
  }
}

TEST(Usage, BashCompletesCommandsOptionsAndValues) {
  const support::ScratchFolder folder;
  const auto candidates = [&](const std::string& words) {
    return run_shell(folder, "source '" OFFTRACE_SOURCE_DIR
                             "/cli/completion/offtrace.bash'; COMP_WORDS=(offtrace " +
                                 words + R"();
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _offtrace "$OFFTRACE"; echo -n "${COMPREPLY[@]}")")
        .output;
  };
  EXPECT_EQ(candidates("d"), "diff doctor");
  EXPECT_EQ(candidates("--v"), "--version");
  EXPECT_EQ(candidates("diff a.php --j"), "--json --junit --jobs");
  EXPECT_EQ(candidates("run --mode t"), "tracing");
  EXPECT_EQ(candidates("run --mode = t"), "tracing");
  EXPECT_EQ(candidates("fuzz --fault stale-fl"), "stale-flags");
  EXPECT_EQ(candidates("diff --checkers ''"), "on off");
  // These are left to the shell, which offers files.
  EXPECT_EQ(candidates("diff --php ''"), "");
  EXPECT_EQ(candidates("diff --json ''"), "");
  EXPECT_EQ(candidates("nothing --"), "");
}

TEST(Usage, MistakesGetOneLineAndStatusTwo) {
  const support::ScratchFolder folder;
  folder.put("a.php", "<?php echo 1;");
  folder.put("empty/notes.txt", "");
  folder.put("bad.phpt", "--TEST--\nno program\n");
  folder.put("wide.php", std::string("\xFF\xFE<\0?\0", 6));
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"dif a.php", "there is no command 'dif'"},
      {"diff", "a file is required"},
      {"diff a.php --fast", "--fast"},
      {"run a.php --mode quick", "--mode: expected interpreter"},
      {"run a.php --mode tracing --mode optimizer", "--mode"},
      {"diff a.php --jobs 0", "--jobs: expected 1 to"},
      {"diff a.php --jobs -2", "--jobs: expected a whole number"},
      {"diff a.php --timeout soon", "--timeout: expected a time"},
      {"diff a.php --checkers maybe", "--checkers: expected on or off"},
      {"diff a.php --fault none", "there is no fault 'none'"},
      {"diff a.php -d hot_lop=1", "no setting 'hot_lop'"},
      {"diff a.php -d registers=1", "takes a number from"},
      {"diff a.php --wrapper valgrind", "--wrapper needs --php"},
      {"diff a.php --php true --fault stale-flags", "--fault is for the built-in engine"},
      {"diff a.php --php true", "is not PHP"},
      {"diff a.php --php ./nothing", "cannot run ./nothing: No such file"},
      {"diff a.php --php ./a.php", "cannot run ./a.php: Permission denied"},
      {"diff a.php --php ./empty", "is a folder"},
      {"run missing.php", "cannot read missing.php: No such file"},
      {"run empty", "cannot read empty: Is a directory"},
      {"diff empty", "empty holds no .php or .phpt file"},
      {"run bad.phpt", "bad.phpt has no --FILE-- section"},
      {"run wide.php", "wide.php is saved as UTF-16"},
  };
  for (const auto& [line, message] : mistakes) {
    SCOPED_TRACE(line);
    const auto result = run_offtrace(folder, support::split_command(line));
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_EQ(result.output, "");
    EXPECT_THAT(result.errors, StartsWith("offtrace: "));
    EXPECT_THAT(result.errors, HasSubstr(message));
    EXPECT_EQ(support::split_lines(result.errors).size(), 1);
  }
}

TEST(Usage, OutputThatCannotBeWrittenIsAnError) {
  const auto result = run_shell(support::ScratchFolder(), "\"$OFFTRACE\" faults > /dev/full");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("No space left"));
}

TEST(Faults, ListsTheCatalogue) {
  const support::ScratchFolder folder;
  const auto list = nlohmann::json::parse(run_offtrace(folder, {"faults", "--json"}).output);
  const std::string text = run_offtrace(folder, {"faults"}).output;
  ASSERT_EQ(list.size(), runtime::kFaults.size());
  for (std::size_t index = 0; index < list.size(); ++index) {
    const runtime::FaultInfo& fault = runtime::kFaults[index];
    EXPECT_EQ(list[index]["name"], std::string(fault.name));
    EXPECT_EQ(list[index]["description"], std::string(fault.description));
    EXPECT_EQ(list[index]["needs_checker"], fault.needs_checker);
    EXPECT_THAT(text, HasSubstr(std::string(fault.name)));
  }
}

}  // namespace
}  // namespace offtrace::tests
