// Keeps one damaged file from blocking the rest of a campaign's or a triage's folder.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace offtrace::triage {

class Salvage {
 public:
  using Note = std::function<void(const std::string&)>;

  // For a folder that is only read: what is damaged is left where it is.
  explicit Salvage(Note note = [](const std::string&) {}) : note_(std::move(note)) {}
  // For one that this process holds: it moves to damaged/ in there.
  Salvage(Note note, std::filesystem::path held) : note_(std::move(note)), held_(std::move(held)) {}

  // Calls `reading` if there is a file or folder at `path`, and returns whether all went well. If
  // it throws support::Error, the user is told. A newer format or a failure to write is no damage,
  // and is thrown on.
  bool read(const std::filesystem::path& path, const std::function<void()>& reading) const;

 private:
  std::filesystem::path set_aside(const std::filesystem::path& path) const;

  Note note_;
  std::filesystem::path held_;
};

}  // namespace offtrace::triage
