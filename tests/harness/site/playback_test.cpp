#include "harness/site/playback.h"

#include <gtest/gtest.h>

#include "support/random.h"

namespace offtrace::harness {
namespace {

const std::deque<Tape> kRecording = {
    {.exchanges = {{"", "hello"}, {"get a", "1"}, {"set b 0", "ok"}, {"get a", "2"}, {"quit", ""}}},
    {.exchanges = {{"", "hello"}, {"get c", "3"}}, .was_hung_up = true},
    {.server = 1, .exchanges = {{"get d", "4"}}}};

TEST(Playback, AnswersAlikeHoweverTheBytesAreCutUp) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    support::Random random(seed);
    Playback playback(kRecording, kRecording[0]);
    std::string answers = playback.hear("");
    for (std::string_view rest = "get aset b 0get aquit"; !rest.empty();) {
      const std::size_t size = 1 + random.below(rest.size());
      answers += playback.hear(rest.substr(0, size));
      rest.remove_prefix(size);
      ASSERT_FALSE(playback.has_departed());
    }
    EXPECT_EQ(answers, "hello1ok2");
    EXPECT_TRUE(playback.is_at_end());
  }
}

TEST(Playback, GivesAWrongValueTheAnswerOfTheRightOneAndGoesOn) {
  Playback playback(kRecording, kRecording[0]);
  EXPECT_EQ(playback.hear("get aset b 1000"), "hello1");
  ASSERT_TRUE(playback.has_departed());
  EXPECT_EQ(playback.improvise(), "ok");
  EXPECT_EQ(playback.hear("get a"), "2");
  EXPECT_EQ(std::move(playback).exchanges()[2].sent, "set b 1000");
}

TEST(Playback, FindsAMessageLaterOnTheTapeOrOnAnotherOfTheSameServer) {
  Playback playback(kRecording, kRecording[0]);
  playback.hear("get aget a");
  EXPECT_EQ(playback.improvise(), "2");
  playback.hear("get c");
  EXPECT_EQ(playback.improvise(), "3");
  EXPECT_TRUE(playback.hangs_up());
}

TEST(Playback, HangsUpWhenItHasNothingToSay) {
  Playback playback(kRecording, kRecording[0]);
  playback.hear("get aset b 0get aget d");
  EXPECT_FALSE(playback.hangs_up());
  EXPECT_EQ(playback.improvise(), "");
  EXPECT_TRUE(playback.hangs_up());
}

}  // namespace
}  // namespace offtrace::harness
