// What the calls of one run have changed, so that it can be read back and compared.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/php/containment/caller.h"

namespace offtrace::harness::php {

struct Touch {
  int times = 0;  // that it got new contents
  bool is_wrappers = false;

  // Without containment, a file still has what earlier runs wrote.
  std::optional<std::uint64_t> appended_from;  // its size, if the run has only added to it
  bool builds_on_earlier = false;
  bool was_moved_here = false;
};

struct Ledger {
  std::map<std::filesystem::path, Touch> touched;
  std::vector<std::filesystem::path> phps;  // one for each time that one was executed
  bool is_wrappers_turn = false;

  // Without containment: the addresses that it sent to, and what it did that cannot be read back,
  // to follow "the program".
  std::set<std::string> peers;
  std::string unseen;

  Touch& touch(const std::filesystem::path& path);

  // Notes what a call is about to do to the real machine. `control` is offtrace's own folder.
  void watch(int number, const Caller& caller, pid_t group, const std::filesystem::path& control);

 private:
  void watch_open(const std::filesystem::path& path, int flags);
  void watch_socket(const std::string& address);
  void note_if_taken(const std::filesystem::path& path);
  void note_unseen(std::string deed);

  std::set<std::filesystem::path> read_;
};

}  // namespace offtrace::harness::php
