// What a variant of the reference excuses, what it only puts in doubt, and what stays evidence.
#include "harness/oracle/noise.h"

#include <gmock/gmock.h>

namespace offtrace::harness {
namespace {

using namespace std::string_literals;

std::string standing_of(const Outcome& reference, const Outcome& variant, const Outcome& run,
                        const std::string& excuse = "varies") {
  Noise noise(reference);
  noise.add({{Reason::Nondeterministic}, variant, excuse});
  const std::vector<Difference> partings = noise.partings(run);
  return partings.empty() ? "excused" : partings.front().doubt ? "doubtful" : "evidence";
}

TEST(Noise, MasksTokensAndNotLines) {
  struct Case {
    std::string reference, variant, run, standing;
  };
  for (const Case& each : std::vector<Case>{
           {"[71] total=3000", "[72] total=3000", "[1090] total=3000", "excused"},
           {"[71] total=3000", "[72] total=3000", "[73] total=720", "evidence"},
           {"71,300", "72,300", "73,720", "evidence"},
           {"took 0.5 s", "took 1 s", "took 1.0E-5 s", "excused"},
           {"998,000 bytes, 7", "13,000,001 bytes, 7", "1,002,000 bytes, 7", "excused"},
           {"998,000 bytes, 7", "13,000,001 bytes, 7", "1,002,000 bytes, 8", "evidence"},
           {"used 900 KB", "used 13.04 MB", "used 1.10 MB", "excused"},
           {"/tmp/aBcdEf", "/tmp/XyzUvw", "/tmp/qRstuP", "excused"},
           // A word is no value, and neither is what a miscompile puts in the place of one.
           {"heads", "tails", "tails", "doubtful"},
           {"71 ms", "72 ms", "NAN ms", "doubtful"},
           // A result straight after a value that varies is one token with it.
           {"713000", "723000", "733000", "excused"},
           {"713000", "723000", "73720", "doubtful"},
           {"3000x26459", "3000x27001", "3000x31", "excused"},
           {"3000x26459", "3000x27001", "720x26500", "doubtful"},
           // A result that is added to a time moves it further than the clock does.
           {"1798842724", "1798842726", "1798842731", "excused"},
           {"1798842724", "1798842726", "1798840444", "doubtful"},
           {"1 . . .", "1 . . . . .", "1 .", "doubtful"},
           {"1 . . .", "1 . . . . .", "2 .", "evidence"},
           // Lines that come and go leave those round them as they are.
           {"a\n.\nz 1", "a\n.\n.\nz 1", "a\n.\n.\n.\nz 1", "doubtful"},
           {"a\n.\nz 1", "a\n.\n.\nz 1", "a\n.\n.\n.\nz 2", "evidence"},
           {"71\nok", "72\nok", "73\nok\nfailed", "evidence"},
           {"total 3000", "too much memory", "total 720", "doubtful"},
           // Values that only change places are not new.
           {"a 3000\nb 10", "b 10\na 3000", "b 10\na 3000", "excused"},
           {"a 3000\nb 10", "b 10\na 3000", "b 10\na 720", "evidence"},
           {"a\nb\nx\ny", "x\ny\na\nb", "x\ny\nb\na", "doubtful"},
           {"3000 10", "10 3000", "720 10", "doubtful"},
           {"\0"
            "145130"s,
            "\0"
            "145270"s,
            "\0"
            "145391"s,
            "evidence"},
           {"\0\1\2;3000"s, "\0\n\7;3000"s, "\0\5\n;3000"s, "excused"},
           {"\0\1\2;3000"s, "\0\n\7;3000"s, "\0\5\n;0720"s, "evidence"},
       }) {
    EXPECT_EQ(
        standing_of({.output = each.reference}, {.output = each.variant}, {.output = each.run}),
        each.standing)
        << each.reference << " | " << each.variant << " | " << each.run;
  }
}

TEST(Noise, AVariantWithoutAnExcuseOnlyRaisesDoubt) {
  EXPECT_EQ(standing_of({.output = "3000"}, {.output = "0"}, {.output = "720"}, ""), "doubtful");
}

TEST(Noise, AnExitStatusIsNeverMasked) {
  EXPECT_EQ(standing_of({.exit_code = 1}, {.exit_code = 2}, {.exit_code = 3}), "doubtful");
}

TEST(Noise, AFileWhoseNameVariesIsStillCompared) {
  const auto wrote = [](const std::string& path, const std::string& text) {
    return Outcome{.files = {{path, {"file 644", text}}}};
  };
  const Outcome reference = wrote("/log-71", "3000");
  EXPECT_EQ(standing_of(reference, wrote("/log-72", "3000"), wrote("/log-73", "3000")), "excused");
  EXPECT_EQ(standing_of(reference, wrote("/log-72", "3000"), wrote("/log-73", "720")), "evidence");
}

TEST(Noise, ATotalThatEachRunAddsToIsNeverMasked) {
  const auto left = [](const std::string& total) {
    return Outcome{.files = {{"/sum", {"file 644", total, /*builds_on_earlier=*/true}}}};
  };
  EXPECT_EQ(standing_of(left("3000"), left("6720"), left("3720")), "doubtful");
}

}  // namespace
}  // namespace offtrace::harness
