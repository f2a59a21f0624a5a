// Files, text, child processes and parallel jobs.
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <thread>

#include "support/build_id.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/process.h"
#include "support/text.h"
#include "tests/common/processes.h"

namespace offtrace::support {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Command shell(const std::string& line) {
  return {.arguments = {"sh", "-c", line}};
}

TEST(Text, KeepsWellFormedUtf8AndSpellsOutTheRest) {
  EXPECT_EQ(valid_utf8("né 日本 😀\x1b"), "né 日本 😀\x1b");
  EXPECT_EQ(valid_utf8("\xE9t\xC3"), "\\xE9t\\xC3");
  EXPECT_EQ(valid_utf8("\xC0\x80"), "\\xC0\\x80");                    // overlong
  EXPECT_EQ(valid_utf8("\xED\xA0\x80"), "\\xED\\xA0\\x80");           // a surrogate
  EXPECT_EQ(valid_utf8("\xF4\x90\x80\x80"), "\\xF4\\x90\\x80\\x80");  // past U+10FFFF
}

TEST(Text, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\tb\xC2\x9B"), "a\\x1B[2J\\x0D\n\tb\\xC2\\x9B");
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    RC_ASSERT(valid_utf8(printable(bytes)) == printable(bytes));
    RC_ASSERT(printable(printable(bytes)) == printable(bytes));
  }));
}

TEST(Text, SplitsCommandsAsAShellDoes) {
  EXPECT_THAT(split_command(R"( a 'b c'  "d\"\e" f\ g '' )"),
              ElementsAre("a", "b c", "d\"\\e", "f g", ""));
  EXPECT_THROW(split_command("a 'b"), Error);
  EXPECT_TRUE(rc::check([](const std::vector<std::string>& words) {
    RC_ASSERT(split_command(join_command(words)) == words);
  }));
}

TEST(Files, WritingReplacesTheWholeFileAndLeavesNothingElse) {
  const ScratchFolder folder;
  write_file(folder / "new/file", "a long first version");
  write_file(folder / "new/file", std::string("\0b", 2));
  EXPECT_EQ(read_file(folder / "new/file"), std::string("\0b", 2));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "new"), {}), 1);
}

TEST(Files, WritingGoesThroughASymbolicLink) {
  const ScratchFolder folder;
  fs::create_symlink(folder.put("real", "old"), folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "real"), "new");
}

TEST(Files, WritingKeepsTheModeAndMakesWhatALinkPointsTo) {
  const ScratchFolder folder;
  for (const auto mode : {fs::perms(0600), fs::perms(0775)}) {
    fs::permissions(folder.put("file", "old"), mode);
    write_file(folder / "file", "new");
    EXPECT_EQ(fs::status(folder / "file").permissions(), mode);
  }
  fs::create_symlink("later", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "later"), "new");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THROW(write_file(folder / "loop", ""), WriteError);
}

TEST(BuildId, FollowsTheContentsAndNotTheName) {
  const ScratchFolder folder;
  const auto id = [](const fs::path& file) { return build_id_of({&file, 1}); };
  EXPECT_EQ(id(folder.put("a", "one")), id(folder.put("b", "one")));
  EXPECT_NE(id(folder / "a"), id(folder.put("b", "two")));
  fs::copy_file("/bin/sh", folder / "sh");
  EXPECT_EQ(id("/bin/sh"), id(folder / "sh"));
  EXPECT_NE(id("/bin/true"), id("/bin/false"));
}

TEST(Files, FailuresNameTheFileAndTheCause) {
  const ScratchFolder folder;
  folder.put("file", "");
  EXPECT_THAT([&] { read_file(folder / "gone"); },
              ThrowsMessage<Error>(HasSubstr("gone: No such")));
  EXPECT_THAT([&] { write_file(folder / "file/x", ""); },
              ThrowsMessage<Error>(HasSubstr("file/x: Not a directory")));
}

TEST(Files, ScratchFoldersGoWithTheirOwnerOrAfterIt) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  fs::path gone;
  fs::path abandoned;
  {
    const ScratchFolder in_use;
    gone = in_use.path();
    abandoned = gone.string() + "-abandoned";
    fs::create_directory(abandoned);
    fs::last_write_time(in_use.path(), long_ago);
    fs::last_write_time(abandoned, long_ago);
    const ScratchFolder next;
    EXPECT_TRUE(fs::exists(in_use.path()));
  }
  EXPECT_FALSE(fs::exists(gone));
  EXPECT_FALSE(fs::exists(abandoned));
}

TEST(Process, ReportsBothStreamsAndTheStatus) {
  const ScratchFolder folder;
  Command command = shell("pwd; echo $WORD >&2; cat; exit 7");
  command.folder = folder.path();
  command.environment = {{"WORD", "hello"}};
  const ProcessResult result = run_process(command);
  EXPECT_EQ(result.output, folder.path().string() + "\n");
  EXPECT_EQ(result.errors, "hello\n");
  EXPECT_EQ(result.exit_code, 7);
  EXPECT_EQ(run_process(shell("kill -ABRT $$")).signal, SIGABRT);
  EXPECT_THROW(run_process({.arguments = {"/no/such/program"}}), Error);
}

TEST(Process, ATimeOutEndsTheWholeGroupEvenIfItIgnoresSigterm) {
  const ProcessResult result =
      run_process(shell("trap '' TERM; sleep 100 & echo $!; wait"), {.timeout = Seconds(0.5)});
  EXPECT_EQ(result.end, ProcessResult::End::TimedOut);
  EXPECT_TRUE(tests::comes_to_an_end(std::stoi(result.output)));
}

TEST(Process, DoesNotWaitForWhatAChildLeavesBehind) {
  const ProcessResult result = run_process(shell("sleep 100 & echo $!"));
  EXPECT_TRUE(result.succeeded());
  EXPECT_TRUE(tests::comes_to_an_end(std::stoi(result.output)));
}

TEST(Process, FloodsAreBounded) {
  const ProcessResult output = run_process(shell("yes"), {.max_output = 1000});
  EXPECT_EQ(output.end, ProcessResult::End::OutputLimit);
  EXPECT_EQ(output.output.size(), 1000);
  const ProcessResult errors =
      run_process(shell("(echo first; yes | head -c 40000000; echo last) >&2"));
  EXPECT_LT(errors.errors.size(), 20'000'000);
  EXPECT_TRUE(errors.errors.starts_with("first\n") && errors.errors.ends_with("last\n"));
}

TEST(Process, AChildOutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Child> child;
  std::thread([&] {
    child =
        std::make_unique<Child>(Command{{"bash", "-c", "read word <&$0; echo $word >&$0; sleep 100",
                                         std::to_string(Child::kChannel)}},
                                true);
  }).join();
  ASSERT_TRUE(child->channel().write_all("x\n"));
  char answer = 0;
  EXPECT_TRUE(child->channel().read_exactly(&answer, 1));
  EXPECT_EQ(answer, 'x');
}

TEST(Parallel, VisitsEachIndexOnceAndPassesOnAFailure) {
  std::vector<std::atomic<int>> visits(100);
  for_each_index(visits.size(), 3,
                 [&](std::size_t index, unsigned job) { visits[index] += job < 3 ? 1 : 2; });
  for (const std::atomic<int>& count : visits) EXPECT_EQ(count, 1);
  const auto fail_once = [](std::size_t index, unsigned) {
    if (index == 50) throw Error("failed");
  };
  EXPECT_THROW(for_each_index(100, 3, fail_once), Error);
}

}  // namespace
}  // namespace offtrace::support
