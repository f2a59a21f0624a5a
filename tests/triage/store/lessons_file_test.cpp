#include "triage/store/lessons_file.h"

#include <gmock/gmock.h>

#include "support/files.h"

namespace offtrace::triage {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

TEST(Lessons, AreReadAsEditorsSaveThem) {
  const support::ScratchFolder folder;
  folder.put("lessons.txt",
             "\xEF\xBB\xBF# ours\r\n\r\nSame\tb  a # why\r\ndifferent a \"my bugs/c.php\"\r\n"
             "label a GH-24482, #2\r\n  ignore b for now");
  const Lessons lessons = read_lessons(folder.path());
  EXPECT_THAT(lessons.same, ElementsAre(Pair("a", "b")));
  EXPECT_THAT(lessons.different, ElementsAre(Pair((folder / "my bugs/c.php").native(), "a")));
  EXPECT_THAT(lessons.labels, ElementsAre(Pair("a", "GH-24482, #2")));
  EXPECT_THAT(lessons.ignored, ElementsAre("b"));
}

TEST(Lessons, AMistakeIsNamedWithItsLine) {
  const support::ScratchFolder folder;
  for (const auto& mistake : {std::pair("sam a b", ":1: expected same"),
                              {"\nsame a", ":2: 'same' needs two"},
                              {"label a", "needs a finding and a text"},
                              {"same a b\ndifferent b a", ":2: a and b are said to be both"}}) {
    folder.put("lessons.txt", mistake.first);
    EXPECT_THAT([&] { read_lessons(folder.path()); },
                testing::ThrowsMessage<support::Error>(HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace offtrace::triage
