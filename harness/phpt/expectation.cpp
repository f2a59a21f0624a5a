#include "harness/phpt/expectation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "harness/model/pattern.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

constexpr std::string_view kExact = "EXPECT";
constexpr std::string_view kFormat = "EXPECTF";
constexpr std::string_view kRegex = "EXPECTREGEX";

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kPlaceholders = {{
    {"%e", "/"},
    {"%s", R"([^\r\n]+)"},
    {"%S", R"([^\r\n]*)"},
    {"%a", ".+?"},
    {"%A", ".*?"},
    {"%w", R"(\s*)"},
    {"%i", R"([-+]?\d+)"},
    {"%d", R"(\d+)"},
    {"%x", "[[:xdigit:]]+"},
    {"%f", R"([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)"},
    {"%c", "."},
    {"%0", R"(\x00)"},
}};

std::string normalized(std::string_view text) {
  constexpr std::string_view kTrimmedByPhp(" \t\n\r\v\0", 6);
  text = text.substr(0, text.find_last_not_of(kTrimmedByPhp) + 1);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kTrimmedByPhp)));
  return support::replace_all(text, "\r\n", "\n");
}

std::string regex_from_format(std::string_view format) {
  std::string regex;
  while (!format.empty()) {
    const auto* placeholder =
        std::find_if(kPlaceholders.begin(), kPlaceholders.end(),
                     [&](const auto& entry) { return format.starts_with(entry.first); });
    const std::size_t closing = format.starts_with("%r") ? format.find("%r", 2) : std::string::npos;
    if (closing != std::string::npos) {
      regex += fmt::format("({})", format.substr(2, closing - 2));
      format.remove_prefix(closing + 2);
    } else if (placeholder != kPlaceholders.end()) {
      regex += placeholder->second;
      format.remove_prefix(2);
    } else {
      if (std::ispunct(static_cast<unsigned char>(format.front())) != 0) regex += '\\';
      regex += format.front();
      format.remove_prefix(1);
    }
  }
  return regex;
}

auto compile(std::string_view regex) {
  return [pattern = Pattern::for_whole_text(std::string(regex))](std::string_view text) {
    return pattern.matches(text);
  };
}

std::string quoted_line(const std::vector<std::string_view>& lines, std::size_t index) {
  constexpr std::size_t kShown = 100;
  if (index >= lines.size()) return "the end";
  return fmt::format("\"{}{}\"", lines[index].substr(0, kShown),
                     lines[index].size() > kShown ? "..." : "");
}

}  // namespace

Expectation::Expectation(const Phpt& test) {
  for (const std::string_view section : {kExact, kFormat, kRegex}) {
    const std::string* body = test.find(section);
    if (body == nullptr) continue;
    if (!section_.empty()) {
      throw support::Error(fmt::format("it has both --{}-- and --{}--", section_, section));
    }
    section_ = section;
    text_ = normalized(*body);
  }
  if (section_.empty())
    throw support::Error("it has no --EXPECT--, --EXPECTF-- or --EXPECTREGEX--");
  matches_ = matcher_for(text_);
}

bool Expectation::is_in(const Phpt& test) {
  return test.find(kExact) != nullptr || test.find(kFormat) != nullptr ||
         test.find(kRegex) != nullptr;
}

bool Expectation::is_met_by(std::string_view output) const {
  return matches_(normalized(output));
}

std::string Expectation::describe_miss(std::string_view output) const {
  if (section_ == kRegex) return "the output does not match --EXPECTREGEX--";
  const std::string printed = normalized(output);
  const std::vector<std::string_view> actual = support::split_lines(printed);
  const std::vector<std::string_view> expected = support::split_lines(text_);
  std::size_t line = 0;
  while (line < std::min(actual.size(), expected.size()) &&
         matcher_for(expected[line])(actual[line])) {
    ++line;
  }
  return fmt::format("line {} of the output is {}, not {}", line + 1, quoted_line(actual, line),
                     quoted_line(expected, line));
}

Expectation::Matcher Expectation::matcher_for(std::string_view text) const {
  if (section_ == kRegex) return compile(text);
  if (section_ == kFormat) return compile(regex_from_format(text));
  return [exact = std::string(text)](std::string_view output) { return output == exact; };
}

}  // namespace offtrace::harness
