// The texts that the oracle reads: .phpt files, PHP's warnings, and checking tools' reports.
#include <gmock/gmock.h>

#include <csignal>

#include "harness/model/process_outcome.h"
#include "harness/phpt/phpt.h"
#include "support/error.h"

namespace offtrace::harness {
namespace {

constexpr std::string_view kTest =
    "--TEST--\nTitle\n--INI--\n; a=comment\nprecision = 5\n--FILE--\n<?php\n--$a;\n"
    "--EXPECTF--\n%d\n";

TEST(Phpt, ReadsTheProgramAndWritesTheSameText) {
  const Phpt test = Phpt::parse(kTest, "t.phpt");
  EXPECT_EQ(test.subject().script, "<?php\n--$a;\n");
  EXPECT_EQ(test.subject().ini, (Ini{{"precision", "5"}}));
  EXPECT_EQ(test.text(), kTest);
}

TEST(Phpt, ReadsFilesAsEditorsSaveThem) {
  const Phpt test = Phpt::parse(
      "\xEF\xBB\xBF\r\n--TEST--\r\nTitle\r\n--INI-- \r\na=1\r\n--FILEEOF--\r\n<?php ?>x\r\n", "t");
  EXPECT_EQ(test.subject().script, "<?php ?>x");
  EXPECT_EQ(test.subject().ini, (Ini{{"a", "1"}}));
}

TEST(Phpt, RefusesWhatIsNotATest) {
  for (const char* text : {"", "<?php", "--TEST--\nx\n", "--FILE--\n--FILE--\n"}) {
    EXPECT_THROW(Phpt::parse(text, "t"), support::Error) << text;
  }
}

TEST(Phpt, PutsNewSectionsWherePhpSrcHasThem) {
  Phpt test;
  test.set_expected_output("100%");
  test.set_subject({"<?php", {{"a", "1"}}});
  test.set("XFAIL", "why");
  test.set("EXTENSIONS", "opcache");
  test.set("TEST", "Title");
  EXPECT_EQ(test.text(),
            "--TEST--\nTitle\n--EXTENSIONS--\nopcache\n--XFAIL--\nwhy\n--INI--\na=1\n"
            "--FILE--\n<?php\n--EXPECT--\n100%\n");
}

TEST(Phpt, ExpectsPathsAndHeadingsByPattern) {
  Phpt test = Phpt::parse(kTest, "t");
  test.set_expected_output("%d in program.php\n--FILE--\n");
  EXPECT_EQ(*test.find("EXPECTF"), "%r\\x25%rd in %s\n%r-%r-FILE--\n");
  test.set_expected_output("string(11) \"program.php\"\nstring(1) \"a\"");
  EXPECT_EQ(*test.find("EXPECTF"), "string(%d) \"%s\"\nstring(1) \"a\"\n");
  test.set_expected_output("1\n");
  EXPECT_EQ(test.find("EXPECTF"), nullptr);
}

TEST(Diagnostics, AreToldFromOutput) {
  const std::string output =
      "a\nWarning: Undefined variable $x in program.php on line 3\n"
      "\nDeprecated: Not in use in program.php on line 12\nb\nWarning: mine\n";
  EXPECT_EQ(without_diagnostics(output), "ab\nWarning: mine\n");
  const std::vector<Diagnostic> found = diagnostics_in(output);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[1].text, "Deprecated: Not in use");
  EXPECT_EQ(found[1].line, 12);
}

Outcome ending_with(std::string errors) {
  return outcome_of({.errors = std::move(errors)}, {});
}

TEST(Reports, GiveASignatureWithoutAddresses) {
  const std::vector<std::pair<std::string, std::string>> reports = {
      {"==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60\nREAD of size 1\n"
       "    #0 0x4f in first a.c:1\n    #1 0x7f  (/dev/zero+0x1)\n    #2 0x4f in second a.c:2\n"
       "\nfreed here:\n    #0 0x4f in free\n",
       "AddressSanitizer: heap-use-after-free in first--second"},
      {"==7==ERROR: AddressSanitizer: attempting double-free on 0x60\n    #0 0x4f in free\n"
       "DEDUP_TOKEN: a--b--c\n",
       "AddressSanitizer: double-free in a--b--c"},
      {"a.c:1:2: runtime error: shift exponent 64 is too large\n",
       "undefined behaviour: shift exponent N is too large"},
      {"php: zend_jit.c:9: emit: Assertion `ref > 0' failed.\n",
       "assertion `ref > 0' failed in emit (zend_jit.c:9)"},
      {"php: /src/jit/ir.c:7: const char *name(ir_ctx *): Assertion `0' failed.\n",
       "assertion `0' failed in name (ir.c:7)"},
      {"Assertion failed: (a) (/src/ir.c: fold: 12)\n", "assertion `(a)' failed in fold (ir.c:12)"},
      {"ir_base[31].ops[2] reference (30) must be DATA\n"
       "php: ir_check.c:4: ir_check: Assertion `ok' failed.\n",
       "assertion `ok' failed in ir_check (ir_check.c:4): reference N must be DATA"},
      {"==7== Memcheck, a memory error detector\n==7== Invalid read of size 8\n"
       "==7==    at 0x4F: first (in php)\n==7==    by 0x4F: ??? (in php)\n"
       "==7==    by 0x4F: second (a.c:1)\n==7== \n",
       "valgrind: Invalid read of size 8 in first--second"},
  };
  for (const auto& [errors, signature] : reports) {
    EXPECT_EQ(ending_with(errors).end, End::Crashed);
    EXPECT_EQ(ending_with(errors).signature, signature);
  }
  EXPECT_EQ(ending_with("=== Total 1 memory leaks detected ===\n").end, End::CheckFailed);
  EXPECT_EQ(ending_with("==7== Memcheck\n==7== ERROR SUMMARY: 0 errors\n").end, End::Finished);

  support::ProcessResult killed;
  killed.set_wait_status(SIGSEGV);
  EXPECT_EQ(outcome_of(killed, {}).signature, "SIGSEGV");
}

}  // namespace
}  // namespace offtrace::harness
