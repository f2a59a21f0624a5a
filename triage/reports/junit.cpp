#include "triage/reports/junit.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"
#include "triage/reports/html.h"

namespace offtrace::triage::junit {
namespace {

constexpr std::string_view kOpening = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";

// These two are valid UTF-8, but no characters to XML.
std::string escaped(std::string_view bytes) {
  const std::string text =
      support::replace_all(html::text(bytes), "\xEF\xBF\xBE", R"(\xEF\xBF\xBE)");
  return support::replace_all(text, "\xEF\xBF\xBF", R"(\xEF\xBF\xBF)");
}

std::string body_of(const Case& test) {
  if (test.result == Result::Pass) {
    return test.message.empty() ? ""
                                : fmt::format("<system-out>{}</system-out>", escaped(test.message));
  }
  const std::string_view element = test.result == Result::Failure ? "failure"
                                   : test.result == Result::Error ? "error"
                                                                  : "skipped";
  return fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, escaped(test.message),
                     escaped(test.details));
}

std::string to_xml(const Suite& suite) {
  const auto count = [&](Result result) {
    return std::count_if(suite.cases.begin(), suite.cases.end(),
                         [result](const Case& test) { return test.result == result; });
  };
  std::string cases;
  double seconds = 0;
  for (const Case& test : suite.cases) {
    cases +=
        fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                    escaped(suite.name), escaped(test.name), test.seconds, body_of(test));
    seconds += test.seconds;
  }
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n{}  </testsuite>\n",
      escaped(suite.name), suite.cases.size(), count(Result::Failure), count(Result::Error),
      count(Result::Skipped), seconds, cases);
}

}  // namespace

std::string to_xml(std::span<const Suite> suites) {
  std::string xml(kOpening);
  for (const Suite& suite : suites) xml += to_xml(suite);
  return xml + "</testsuites>\n";
}

// Other tools open their reports alike, and differ in the attributes of a suite.
bool is_own_report(std::string_view xml) {
  if (!xml.starts_with(kOpening)) return false;
  const auto attributes = [](std::string_view text) {
    const std::vector<std::string_view> parts = support::split(text.substr(0, text.find('>')), '"');
    std::string names;
    for (std::size_t index = 0; index < parts.size(); index += 2) names += parts[index];
    return names;
  };
  return attributes(xml.substr(kOpening.size())) == attributes(to_xml(Suite()));
}

}  // namespace offtrace::triage::junit
