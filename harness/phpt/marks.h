// What a corpus entry says about the targets that get it wrong, or that it does not suit.
//
//   known-failure: php 8.2, php 8.5.0..8.5.9, fault stale-flags
//   skip: built-in
//   expected-on: php 8.5
//
// Marks are lines of --DESCRIPTION--, since php-src's runner refuses sections that it does not
// know.
#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/model/target.h"
#include "harness/phpt/phpt.h"

namespace offtrace::harness {

// Holds marks for every entry in and below its folder.
inline constexpr std::string_view kFolderMarksName = "offtrace-marks.txt";

class Marks {
 public:
  // Both throw support::Error for a malformed mark.
  void add_from(const Phpt& test);
  void add_from_folders_above(const std::filesystem::path& entry);

  bool known_to_fail(const TargetInfo& target) const;
  bool skips(const TargetInfo& target) const;
  // False if the expected output is that of another version of the language.
  bool expectation_binds(const TargetInfo& target) const;

 private:
  // One item of a mark's list.
  struct Condition {
    Family family = Family::php();
    int first_version = 0;
    int last_version = std::numeric_limits<int>::max();
    std::optional<runtime::Fault> fault;

    static Condition parse(std::string_view text);
    bool covers(int version) const { return first_version <= version && version <= last_version; }
  };

  bool add_line(std::string_view line);
  static bool any_holds(const std::vector<Condition>& conditions, const TargetInfo& target);

  std::vector<Condition> known_failures_;
  std::vector<Condition> skips_;
  std::vector<Condition> expected_on_;
};

}  // namespace offtrace::harness
