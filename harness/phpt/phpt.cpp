#include "harness/phpt/phpt.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "harness/model/configuration.h"
#include "harness/model/posting.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

// The common sections in their customary order. Any other belongs just before the settings.
constexpr std::array<std::string_view, 12> kSections = {
    "TEST", "DESCRIPTION", "CREDITS", "EXTENSIONS", "SKIPIF", "",
    "INI",  "FILE",        "FILEEOF", "CLEAN",      "EXPECT", "EXPECTF"};
// The others that offtrace heeds. The last two matter only to a runner's workers and to editors.
constexpr std::array<std::string_view, 9> kOtherSections = {
    "ARGS",  "ENV",   "STDIN",     "EXPECTREGEX",         "XFAIL",
    "XLEAK", "FLAKY", "CONFLICTS", "WHITESPACE_SENSITIVE"};
constexpr std::string_view kExternal = "_EXTERNAL";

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
std::string as_pattern(std::string_view output, std::string_view script) {
  const auto escaped = [](std::string_view text) {
    return support::replace_all(text, "%", "%r\\x25%r");
  };
  std::string pattern = support::replace_all(escaped(output), escaped(script), "%s");
  // var_dump() gives the length of a string, which has the path in it.
  static const Pattern kLength(R"(string\(\d+\)(?= ".*%s))");
  const std::string dumped = pattern;
  for (const Pattern::Match& length : kLength.find_all(dumped))
    pattern = support::replace_all(pattern, length[0], "string(%d)");
  return pattern;
}

// Replaces each "{KIND:argument}".
template <typename Replace>
std::string expand(std::string text, std::string_view start, Replace replace) {
  for (std::size_t at = text.find(start); at != std::string::npos; at = text.find(start, at)) {
    const std::size_t end = text.find('}', at);
    if (end == std::string::npos) break;
    const std::string replacement =
        replace(text.substr(at + start.size(), end - at - start.size()));
    text.replace(at, end + 1 - at, replacement);
    at += replacement.size();
  }
  return text;
}

// Calls `take(name, value)` for each line that has both.
template <typename Take>
void for_each_pair(const std::string* section, Take take) {
  if (section == nullptr) return;
  for (const std::string_view line : support::split_lines(*section)) {
    const std::size_t equals = line.find('=');
    const std::string_view name = support::trim(line.substr(0, equals));
    if (equals != std::string_view::npos && !name.empty() && !name.starts_with(';'))
      take(name, support::trim(line.substr(equals + 1)));
  }
}

bool needs_shell(std::string_view arguments) {
  return arguments.find_first_of("<>|$`;&") != std::string_view::npos;
}

}  // namespace

bool Phpt::resembles(std::string_view text) {
  return without_preamble(text).starts_with("--TEST--");
}

Phpt Phpt::parse(std::string_view text, std::string_view name) {
  Phpt test;
  bool is_done = false;
  for (const std::string_view line : support::split_lines(without_preamble(text))) {
    if (const std::optional<std::string_view> heading = heading_of(line)) {
      if (test.find(*heading) != nullptr) {
        throw support::Error(fmt::format("{} has two --{}-- sections", name, *heading));
      }
      test.sections_.push_back({std::string(*heading)});
      is_done = false;
    } else if (test.sections_.empty()) {
      throw support::Error(
          fmt::format("{} is not a .phpt test: it must start with --TEST--", name));
    } else if (!is_done) {
      test.sections_.back().body.append(line).push_back('\n');
      is_done = test.sections_.back().name.starts_with("FILE") && line.starts_with("===DONE===") &&
                support::trim(line) == "===DONE===";
    }
  }
  if (std::ranges::none_of(test.sections_, [](const Section& section) {
        return section.name.starts_with("FILE") || section.name == "REDIRECTTEST" ||
               section.name == "PHPDBG";
      })) {
    throw support::Error(fmt::format("{} has no --FILE-- section", name));
  }
  return test;
}

Phpt Phpt::titled(const std::string& title) {
  return parse("--TEST--\n" + title + "\n--FILE--\n", title);
}

const std::string* Phpt::find(std::string_view section) const {
  const auto found = std::ranges::find(sections_, section, &Section::name);
  return found == sections_.end() ? nullptr : &found->body;
}

void Phpt::set(std::string_view section, std::string_view body) {
  auto place = std::ranges::find(sections_, section, &Section::name);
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

void Phpt::load_externals(const std::filesystem::path& folder) {
  for (const std::string name : {"FILE", "EXPECT", "EXPECTF", "EXPECTREGEX"}) {
    const auto section =
        std::ranges::find(sections_, name + std::string(kExternal), &Section::name);
    if (section == sections_.end()) continue;
    if (find(name) != nullptr)
      throw support::Error(fmt::format("it has both --{}-- and --{}--", name, section->name));
    // The runner lets no name lead out of the test's folder.
    const std::string file(support::trim(support::replace_all(section->body, "..", "")));
    *section = {name, support::read_file(folder.native() + "/" + file)};
  }
}

std::optional<std::string> Phpt::what_is_unsupported() const {
  for (const auto& [name, body] : sections_) {
    if (std::ranges::count(kSections, name) + std::ranges::count(kOtherSections, name) == 0)
      return fmt::format("--{}-- is not supported", name);
    if (name == "ARGS" && needs_shell(body)) return "--ARGS-- that need a shell are not supported";
  }
  std::optional<std::string> unset;
  expand(find("INI") != nullptr ? *find("INI") : "", "{ENV:", [&](const std::string& variable) {
    if (std::getenv(variable.c_str()) == nullptr)
      unset = fmt::format("--INI-- needs the environment variable {}", variable);
    return std::string();
  });
  return unset;
}

std::vector<std::string> Phpt::extensions() const {
  std::vector<std::string> names;
  if (const std::string* list = find("EXTENSIONS")) {
    for (const std::string_view line : support::split_lines(*list)) {
      if (!support::trim(line).empty()) names.push_back(support::to_lower(support::trim(line)));
    }
  }
  return names;
}

Subject Phpt::subject() const {
  Subject subject;
  if (const std::string* file = find("FILE")) {
    subject.script = *file;
  } else if (const std::string* unterminated = find("FILEEOF")) {
    subject.script = unterminated->substr(0, unterminated->find_last_not_of("\r\n") + 1);
  }
  for_each_pair(find("INI"), [&](std::string_view name, std::string_view value) {
    add_setting(subject.ini, name, value);
  });
  for_each_pair(find("ENV"), [&](std::string_view name, std::string_view value) {
    subject.environment[std::string(name)] = value;
  });
  if (const std::string* arguments = find("ARGS"))
    subject.arguments = support::split_command(*arguments);
  if (const std::string* input = find("STDIN")) subject.input = *input;
  return subject;
}

Subject Phpt::subject_at(const std::filesystem::path& file) const {
  Subject placed = subject();
  placed.is_test = true;
  Place& place = placed.place.emplace(Place{std::filesystem::current_path(), file});
  place.script = place.real_path().replace_extension(".php");
  if (const std::string* cleanup = find("CLEAN")) placed.cleanup = support::trim(*cleanup);

  const std::string folder = place.script.parent_path();
  for (auto& [name, value] : placed.environment)
    value = support::replace_all(value, "{PWD}", folder);
  for (auto& [name, value] : placed.ini) {
    value = support::replace_all(support::replace_all(value, "{PWD}", folder), "{TMP}",
                                 std::filesystem::temp_directory_path().native());
    value = expand(value, "{MAIL:", [](const std::string& inbox) {
      return fmt::format("tee {} >/dev/null", inbox);
    });
    value = expand(value, "{ENV:", [](const std::string& variable) {
      const char* text = std::getenv(variable.c_str());
      return std::string(text != nullptr ? text : "");
    });
  }
  return placed;
}

std::string repeated_script_name(const Subject& subject) {
  return fmt::format("request-{:06x}.inc", support::stable_hash(subject.script) >> 40);
}

std::map<std::string, std::string> files_of_test(const Subject& subject) {
  std::map<std::string, std::string> files = subject.files;
  if (subject.requests > 1) files.emplace(repeated_script_name(subject), subject.script);
  return files;
}

void Phpt::set_subject(const Subject& subject) {
  remove("FILEEOF");
  set("FILE", subject.script);
  std::string settings;
  for (const std::string& word : php_arguments(subject.ini)) {
    if (word != "-d") settings.append(word).push_back('\n');
  }
  std::string variables;
  for (const auto& [name, value] : subject.environment)
    variables += fmt::format("{}={}\n", name, value);
  const auto set_or_remove = [&](std::string_view section, std::string_view body) {
    body.empty() ? remove(section) : set(section, body);
  };
  set_or_remove("INI", settings);
  set_or_remove("ENV", variables);
  set_or_remove("ARGS", support::join_command(subject.arguments));
  set_or_remove("STDIN", subject.input);
}

void Phpt::set_subject(const Subject& subject, const Configuration& configuration,
                       const TargetProfile& target) {
  const TargetProfile::TestSetup setup = target.as_test(subject, for_posting(configuration));
  if (!setup.extensions.empty()) set("EXTENSIONS", support::join(setup.extensions, "\n"));
  set_subject(setup.subject);
}

void Phpt::set_expected_output(std::string_view output, std::string_view script) {
  std::erase_if(sections_, [](const Section& section) {
    return section.name.starts_with("EXPECT") && section.name != "EXPECTHEADERS";
  });
  // A line of output that looks like a heading needs a pattern to disguise it.
  bool needs_pattern = support::contains(output, script);
  std::string pattern;
  for (const std::string_view line : support::split_lines(output)) {
    const bool heading = heading_of(line).has_value();
    needs_pattern |= heading;
    pattern +=
        (heading ? "%r-%r" + as_pattern(line.substr(1), script) : as_pattern(line, script)) + "\n";
  }
  needs_pattern ? set("EXPECTF", pattern) : set("EXPECT", output);
}

std::string Phpt::text() const {
  std::string text;
  for (const Section& section : sections_) {
    text += fmt::format("--{}--\n{}", section.name, section.body);
    if (!text.ends_with('\n')) text += '\n';
  }
  return text;
}

}  // namespace offtrace::harness
