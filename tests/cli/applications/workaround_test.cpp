// A workaround works when it is pasted into php.ini.
#include <gmock/gmock.h>

#include "tests/cli/small_application.h"

namespace offtrace::tests {
namespace {

using Workaround = SmallApplicationTest;

TEST_F(Workaround, WorksInPhpIniWhateverItsFolderIsCalled) {
  // The file that keeps a function from the JIT has to load it first.
  folder_.put("lib.php", support::replace_all(kLibrary, "$i < 3", "$i < 100"));
  folder_.put("main.php", "<?php require_once __DIR__ . '/lib.php'; echo mix();");
  const auto under_plain_php = [&](const std::string& line) {
    folder_.put("php.ini",
                "opcache.enable_cli=1\nopcache.file_update_protection=0\nopcache.jit=tracing\n" +
                    line + "\n");
    const auto result = shell(php_85() + " -n -c php.ini main.php");
    return result.output + result.errors;
  };
  ASSERT_EQ(under_plain_php(""), "99");
  for (const char* name : {"my site (old); a=b", R"(it's "${HOME}" \ [1]*? & ~!|^)"}) {
    const std::string text =
        run_offtrace(folder_, {"blame", "--php", php_85(), "--out", name, "--", "main.php"}).output;
    for (const std::string setting : {"auto_prepend_file=", "opcache.blacklist_filename="}) {
      const std::size_t start = text.find(setting);
      ASSERT_NE(start, std::string::npos) << setting << text;
      EXPECT_EQ(under_plain_php(text.substr(start, text.find('\n', start) - start)), "107") << text;
    }
  }
}

TEST_F(Workaround, KeepsTheListsThatTheUsersPatternMatches) {
  folder_.put("lists/a.txt", "/srv/a.php");
  folder_.put("lists/b.txt", "/srv/b.php");
  on_php(fmt::format("blame --out out -d opcache.blacklist_filename={}/lists/*.txt",
                     folder_.path().native()),
         "-- main.php");
  EXPECT_THAT(text_in("out/blacklist.txt"), testing::EndsWith("lib.php\n/srv/a.php\n/srv/b.php\n"));
}

}  // namespace
}  // namespace offtrace::tests
