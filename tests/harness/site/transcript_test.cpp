#include "harness/site/transcript.h"

#include <gmock/gmock.h>

#include <set>

#include "support/random.h"

namespace offtrace::harness {
namespace {

using namespace std::string_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string packet(char number, const std::string& bytes) {
  return std::string{static_cast<char>(bytes.size()), 0, 0, number} + bytes;
}

std::string message(const std::string& type, const std::string& bytes) {
  return type + std::string{0, 0, 0, static_cast<char>(bytes.size() + 4)} + bytes;
}

std::vector<Exchange> mysql_talk(const std::string& values) {
  return {{"", packet(0, "\x0Aversion")},
          {packet(1, "shop\0hunter2"s), packet(2, "ok")},
          {packet(0, "\x16set ?, ?, ?, ?"), packet(1, "\0\7\0\0\0\0\0\4\0\0\0\0"s)},
          {packet(0, "\x17\7\0\0\0\0\1\0\0\0\4\1\x08\0\5\0\6\0\xFD\0"s + values), packet(1, "ok")}};
}

const std::string kValues = "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\0\0\xF8\x3F\4it's"s;

TEST(Transcript, SpellsOutBoundParameters) {
  EXPECT_THAT(transcript_of(mysql_talk(kValues), 1),
              EndsWith(R"(EXECUTE set ?, ?, ?, ? USING -2, 1.5, NULL, 'it\'s')"
                       "\n"));
}

TEST(Transcript, ShowsEveryChangeOfAValue) {
  std::set<std::string> values;
  std::set<std::string> texts;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    support::Random random(seed);
    std::string changed = kValues;
    random.pick(changed) ^= static_cast<char>(1 << (seed % 7));
    changed.resize(changed.size() - random.below(3));
    values.insert(changed);
    texts.insert(transcript_of(mysql_talk(changed), 1));
  }
  EXPECT_EQ(texts.size(), values.size());
}

TEST(Transcript, HidesPasswordsButNotThatTheyDiffer) {
  const auto talks_with = [](const std::string& password) {
    return std::vector<std::vector<Exchange>>{
        {{"", packet(0, "\x0Aversion")}, {packet(1, password)}},
        {{message("", "\0\3\0\0user\0shop\0\0"s)}, {message("p", password)}},
        {{"*2\r\n$4\r\nauth\r\n$7\r\n" + password + "\r\n"}},
        {{"GET / HTTP/1.1\r\nAuthorization: Bearer " + password + "\r\n\r\n"}}};
  };
  const auto talks = talks_with("hunter2");
  for (std::size_t index = 0; index < talks.size(); ++index) {
    EXPECT_THAT(transcript_of(talks[index], 1), Not(HasSubstr("hunter")));
    EXPECT_NE(transcript_of(talks[index], 1), transcript_of(talks_with("hunter3")[index], 1));
  }
}

TEST(Transcript, KeepsWhatItCannotRead) {
  EXPECT_EQ(transcript_of({{{"*1\r\n$4\r\nPING\r\n*9\r\n$"}}}, 1), "PING\n*9\\x0D\\n$\n");
  EXPECT_EQ(transcript_of({{{"stats\n", "1"}, {"quit"}}}, 1), "stats\nquit\n");
}

}  // namespace
}  // namespace offtrace::harness
