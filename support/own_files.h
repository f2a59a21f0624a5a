// Tells the files that offtrace wrote from the user's, where the text itself cannot say.
//
// A reduced program has no room for a signature, so a hash of its text is kept in an extended
// attribute. Where the file system has none, it is in a hidden file beside it. A file that has been
// edited no longer matches its hash, and is the user's.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace offtrace::support {

// Whether write_own_file() wrote it, and it is still as it was. Links are followed.
bool is_own_file(const std::filesystem::path& path);

// Throws support::Error unless `path` is missing, empty or offtrace's own.
void check_own_or_free(const std::filesystem::path& path);

// As write_file(), after that check.
void write_own_file(const std::filesystem::path& path, std::string_view bytes);

// Leaves any other file alone.
void remove_own_file(const std::filesystem::path& path);

// Where `bytes` can go without replacing anything: the first of name(1), name(2) and so on that is
// missing, or that holds just those bytes.
std::filesystem::path spare_name(const std::function<std::filesystem::path(int)>& name,
                                 std::string_view bytes);
// The same among list.txt, list-2.txt and so on.
std::filesystem::path spare_name(const std::filesystem::path& path, std::string_view bytes);

}  // namespace offtrace::support
