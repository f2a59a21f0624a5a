#include "triage/store/lessons_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::triage {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLessonsFile = "lessons.txt";

std::string text_of(const fs::path& file) {
  std::string text = support::read_file(file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw support::Error(file.string() + " is saved as UTF-16; save it as UTF-8");
  return support::with_plain_lines(text);
}

// Takes the next word off the line. One with a space in it is in double quotes.
std::string take_word(std::string_view& line) {
  const bool is_quoted = line.starts_with('"');
  const std::size_t end = is_quoted ? line.find('"', 1) : line.find_first_of(" \t");
  if (is_quoted && end == std::string_view::npos) throw support::Error("a quote is not closed");
  std::string word(is_quoted ? line.substr(1, end - 1) : line.substr(0, end));
  line = end == std::string_view::npos ? "" : support::trim(line.substr(end + 1));
  return word;
}

void add_lesson(std::string_view line, const fs::path& folder, Lessons& lessons) {
  const std::string verb = support::to_lower(take_word(line));
  const auto take_id = [&] {
    const std::string name = take_word(line);
    return name.ends_with(".php") || name.ends_with(".phpt") ? id_of_program(folder / name) : name;
  };
  std::vector<std::string> ids;
  const bool takes_many = verb == "same" || verb == "different";
  while (!line.empty() && !line.starts_with('#') && (takes_many || ids.empty()))
    ids.push_back(take_id());

  if (takes_many) {
    if (ids.size() < 2) throw support::Error(fmt::format("'{}' needs two findings or more", verb));
    for (auto one = ids.begin(); one != ids.end(); ++one) {
      for (auto other = ids.begin(); other != one; ++other)
        (verb == "same" ? lessons.same : lessons.different).emplace_back(std::minmax(*one, *other));
    }
  } else if (verb == "label") {
    if (line.empty()) throw support::Error("'label' needs a finding and a text");
    lessons.labels[ids.front()] = line;
  } else if (verb == "ignore") {
    if (ids.empty()) throw support::Error("'ignore' needs a finding");
    lessons.ignored.insert(ids.front());
  } else {
    throw support::Error(fmt::format("expected same, different, label or ignore, not '{}'", verb));
  }
  for (const auto& pair : lessons.different) {
    if (std::ranges::count(lessons.same, pair) > 0)
      throw support::Error(fmt::format("{} and {} are said to be both the same and different",
                                       pair.first, pair.second));
  }
}

}  // namespace

void add_lessons(const fs::path& file, Lessons& lessons) {
  const std::string text = text_of(file);
  std::size_t number = 0;
  for (const std::string_view whole : support::split_lines(text)) {
    ++number;
    const std::string_view line = support::trim(whole);
    try {
      if (!line.empty() && !line.starts_with('#')) add_lesson(line, file.parent_path(), lessons);
    } catch (const support::Error& error) {
      throw support::Error(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  }
}

void add_lessons_of_folder(const fs::path& folder, Lessons& lessons) {
  if (std::error_code missing; fs::exists(folder / kLessonsFile, missing))
    add_lessons(folder / kLessonsFile, lessons);
}

Lessons read_lessons(const fs::path& folder, std::span<const fs::path> more) {
  Lessons lessons;
  add_lessons_of_folder(folder, lessons);
  for (const fs::path& file : more) add_lessons(file, lessons);
  return lessons;
}

std::string id_of_program(const fs::path& file) {
  std::error_code unreadable;
  return fs::weakly_canonical(fs::absolute(file), unreadable);
}

void copy_lessons(const fs::path& from, const fs::path& to) {
  if (!fs::exists(from / kLessonsFile)) return;
  const std::string before = fs::exists(to / kLessonsFile) ? text_of(to / kLessonsFile) : "";
  const std::string incoming = text_of(from / kLessonsFile);
  std::set<std::string_view> present = {""};
  for (const std::string_view line : support::split_lines(before))
    present.insert(support::trim(line));
  std::string added;
  for (const std::string_view line : support::split_lines(incoming)) {
    if (present.insert(support::trim(line)).second)
      added.append(support::trim(line)).push_back('\n');
  }
  const char* gap = before.empty() || before.ends_with('\n') ? "" : "\n";
  if (!added.empty()) support::write_file(to / kLessonsFile, before + gap + added);
}

}  // namespace offtrace::triage
