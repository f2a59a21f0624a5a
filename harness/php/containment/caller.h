// A process in a sandbox that waits in a system call, and the files as it sees them.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/php/containment/calls.h"

namespace offtrace::harness::php {

// The files as a sandbox has them, with its layers.
class View {
 public:
  explicit View(int root) : root_("/proc/self/fd/" + std::to_string(root)) {}

  // The name by which offtrace reaches what the sandbox has at this absolute path.
  std::filesystem::path reach(const std::filesystem::path& path) const {
    return root_ + path.native();
  }
  // Without following a link.
  std::filesystem::file_type type_of(const std::filesystem::path& path) const;

 private:
  std::string root_;
};

// Whether all that is written to this path is lost, as it is to a pipe, which has none.
bool keeps_nothing(const std::filesystem::path& path);

// Each method throws support::Error if the caller's memory cannot be read.
class Caller {
 public:
  using Arguments = std::array<std::uint64_t, 6>;

  Caller(pid_t id, const Arguments& arguments, const View& view)
      : id_(id), arguments_(arguments), view_(view) {}

  pid_t id() const { return id_; }
  std::uint64_t argument(int number) const { return arguments_[number]; }

  // Up to `size` bytes, and fewer only where its memory ends.
  std::string read(std::uint64_t address, std::size_t size) const;

  int open_flags(const Call& call) const;
  // The bytes of the `sockaddr` that a call on a socket names, if it names one.
  std::string address(const Call& call) const;

  // The absolute path of a file, without links on the way. It is empty for a pipe or the like.
  std::filesystem::path file(const FileArguments& named) const;
  std::filesystem::path file(const std::filesystem::path& path) const;

 private:
  std::filesystem::path link_in_proc(const std::string& name) const;
  std::filesystem::path resolve(std::filesystem::path folder, const std::filesystem::path& path,
                                bool follows_last, int& links_left) const;

  pid_t id_;
  Arguments arguments_;
  const View& view_;
};

}  // namespace offtrace::harness::php
