// Reads the user's lessons, from files of lines such as `same output-1a2b crash-3c4d`.
#pragma once

#include <filesystem>
#include <span>

#include "triage/grouping/causes.h"

namespace offtrace::triage {

// These throw support::Error, with the file and the line. A folder need not have any lessons.
void add_lessons(const std::filesystem::path& file, Lessons& lessons);
void add_lessons_of_folder(const std::filesystem::path& folder, Lessons& lessons);
Lessons read_lessons(const std::filesystem::path& folder,
                     std::span<const std::filesystem::path> more = {});

// The id of a known program, which has no finding to give it one.
std::string id_of_program(const std::filesystem::path& file);

// Adds to the lessons in folder `to` those of folder `from` that it lacks.
void copy_lessons(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace offtrace::triage
