// The files and folders that options name, and the checks that keep them from harm.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "cli/options/command.h"

namespace offtrace::cli {

// Throws support::Error if `path` holds something, and `is_replaceable` does not accept its text.
// `expected` completes "it is not ...".
void check_replaceable(const std::filesystem::path& path, std::string_view expected,
                       const std::function<bool(std::string_view)>& is_replaceable);

// Says in it that `command` did not finish, so that earlier results cannot stand for one that is
// cut short. Throws support::Error if it is another file.
void reserve_junit_file(const std::string& file, const std::string& command);

// Throws support::Error unless it is a folder that --out has named.
void require_findings_in(const std::filesystem::path& folder);

void describe_lessons(Usage& usage, std::vector<std::filesystem::path>& files);

}  // namespace offtrace::cli
