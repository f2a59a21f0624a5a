// What the user has said about causes, in files of lines such as `same output-1a2b crash-3c4d`.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace offtrace::triage {

inline constexpr std::string_view kLessonsFile = "lessons.txt";

// Each names witnesses by their ids.
struct Lessons {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  Pairs same;
  Pairs different;
  std::map<std::string, std::string> labels;
  std::set<std::string> ignored;

  // Throws support::Error, with the file and the line.
  void add_from(const std::filesystem::path& file);
  // Those of a folder that has any.
  void add_from_folder(const std::filesystem::path& folder);

  std::set<std::string> ids() const;
};

// The id of a known program, which has no finding to give it one.
std::string id_of_program(const std::filesystem::path& file);

// Adds to the lessons in folder `to` those of folder `from` that it lacks.
void copy_lessons(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace offtrace::triage
