#include "harness/phpt.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "harness/configuration.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

// The common sections in their customary order. Any other belongs just before the settings.
constexpr std::array<std::string_view, 12> kSections = {
    "TEST", "DESCRIPTION", "CREDITS", "EXTENSIONS", "SKIPIF", "",
    "INI",  "FILE",        "FILEEOF", "CLEAN",      "EXPECT", "EXPECTF"};

std::size_t rank_of(std::string_view section) {
  const std::size_t rank =
      std::find(kSections.begin(), kSections.end(), section) - kSections.begin();
  return rank < kSections.size() ? rank : rank_of(section.starts_with("EXPECT") ? "EXPECT" : "");
}

// "--FILE--" gives "FILE".
std::optional<std::string_view> heading_of(std::string_view line) {
  if (!line.starts_with("--")) return std::nullopt;
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", 2);
  if (end == 2 || end == std::string_view::npos || !line.substr(end).starts_with("--")) {
    return std::nullopt;
  }
  return line.substr(2, end - 2);
}

// Editors add a byte order mark, and pasting adds blank lines.
std::string_view without_preamble(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

// In --EXPECTF--, a percent sign starts a pattern, and %r...%r holds a regular expression.
std::string as_pattern(std::string_view output) {
  return support::replace_all(support::replace_all(output, "%", "%r\\x25%r"), kProgramName, "%s");
}

}  // namespace

bool Phpt::resembles(std::string_view text) {
  return without_preamble(text).starts_with("--TEST--");
}

Phpt Phpt::parse(std::string_view text, std::string_view name) {
  Phpt test;
  for (const std::string_view line : support::split_lines(without_preamble(text))) {
    if (const std::optional<std::string_view> heading = heading_of(line)) {
      if (test.find(*heading) != nullptr) {
        throw support::Error(fmt::format("{} has two --{}-- sections", name, *heading));
      }
      test.sections_.push_back({std::string(*heading)});
    } else if (test.sections_.empty()) {
      throw support::Error(
          fmt::format("{} is not a .phpt test: it must start with --TEST--", name));
    } else {
      test.sections_.back().body.append(line).push_back('\n');
    }
  }
  if (test.find("FILE") == nullptr && test.find("FILEEOF") == nullptr) {
    throw support::Error(fmt::format("{} has no --FILE-- section", name));
  }
  return test;
}

const std::string* Phpt::find(std::string_view section) const {
  for (const Section& candidate : sections_) {
    if (candidate.name == section) return &candidate.body;
  }
  return nullptr;
}

void Phpt::set(std::string_view section, std::string_view body) {
  auto place = std::find_if(sections_.begin(), sections_.end(),
                            [&](const Section& other) { return other.name == section; });
  if (place == sections_.end()) {
    place = std::find_if(sections_.begin(), sections_.end(), [&](const Section& other) {
      return rank_of(other.name) > rank_of(section);
    });
    place = sections_.insert(place, {std::string(section)});
  }
  place->body = body;
  if (!body.empty() && !body.ends_with('\n')) place->body += '\n';
}

void Phpt::remove(std::string_view section) {
  std::erase_if(sections_, [&](const Section& other) { return other.name == section; });
}

Subject Phpt::subject() const {
  Subject subject;
  if (const std::string* file = find("FILE")) {
    subject.script = *file;
  } else if (const std::string* unterminated = find("FILEEOF")) {
    subject.script = unterminated->substr(0, unterminated->find_last_not_of("\r\n") + 1);
  }
  if (const std::string* ini = find("INI")) {
    for (const std::string_view line : support::split_lines(*ini)) {
      const std::size_t equals = line.find('=');
      const std::string_view name = support::trim(line.substr(0, equals));
      if (equals == std::string_view::npos || name.empty() || name.starts_with(';')) continue;
      add_setting(subject.ini, name, support::trim(line.substr(equals + 1)));
    }
  }
  return subject;
}

void Phpt::set_subject(const Subject& subject) {
  remove("FILEEOF");
  set("FILE", subject.script);
  std::string settings;
  for (const std::string& word : php_arguments(subject.ini)) {
    if (word != "-d") settings.append(word).push_back('\n');
  }
  settings.empty() ? remove("INI") : set("INI", settings);
}

void Phpt::set_expected_output(std::string_view output) {
  std::erase_if(sections_, [](const Section& section) {
    return section.name.starts_with("EXPECT") && section.name != "EXPECTHEADERS";
  });
  // A line of output that looks like a heading needs a pattern to disguise it.
  bool needs_pattern = support::contains(output, kProgramName);
  std::string pattern;
  for (const std::string_view line : support::split_lines(output)) {
    const bool heading = heading_of(line).has_value();
    needs_pattern |= heading;
    pattern += (heading ? "%r-%r" + as_pattern(line.substr(1)) : as_pattern(line)) + "\n";
  }
  needs_pattern ? set("EXPECTF", pattern) : set("EXPECT", output);
}

std::string Phpt::text() const {
  std::string text;
  for (const Section& section : sections_) {
    text += fmt::format("--{}--\n{}", section.name, section.body);
  }
  return text;
}

}  // namespace offtrace::harness
