// Tests in php-src's .phpt format: named sections, one of which is the program.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/profile.h"

namespace offtrace::harness {

// A test of several requests runs a copy of its script, by this name.
std::string repeated_script_name(const Subject& subject);

// What has to lie beside a test of the subject: each name with its text.
std::map<std::string, std::string> files_of_test(const Subject& subject);

class Phpt {
 public:
  // Throws support::Error, which starts with `name`, unless the text is a test with a program.
  static Phpt parse(std::string_view text, std::string_view name);
  // One with an empty program.
  static Phpt titled(const std::string& title);

  // Whether text of unknown origin starts as a test does.
  static bool resembles(std::string_view text);

  // The body of a section such as "EXPECT", or null.
  const std::string* find(std::string_view section) const;
  // Replaces a section, or adds it where php-src's tests have it.
  void set(std::string_view section, std::string_view body);
  void remove(std::string_view section);

  // Replaces each section such as --FILE_EXTERNAL-- with the one that it stands for.
  // Throws support::Error.
  void load_externals(const std::filesystem::path& folder);
  // Why offtrace cannot run the test as php-src's runner would, if it cannot.
  std::optional<std::string> what_is_unsupported() const;
  // What --EXTENSIONS-- names, in lower case.
  std::vector<std::string> extensions() const;

  // From --FILE--, --INI--, --ARGS--, --ENV-- and --STDIN--.
  Subject subject() const;
  // The same as the runner has it, for a test that lies in this file.
  Subject subject_at(const std::filesystem::path& file) const;
  void set_subject(const Subject& subject);

  // The same, with the sections that make the runner run it in this configuration, and without the
  // paths of this machine.
  void set_subject(const Subject& subject, const Configuration& configuration,
                   const TargetProfile& target);
  // Replaces whichever kind of expectation the test has with --EXPECT--, or with --EXPECTF-- if
  // the output names the program's file.
  void set_expected_output(std::string_view output, std::string_view script = kProgramName);

  std::string text() const;

 private:
  struct Section {
    std::string name;
    std::string body;
  };

  std::vector<Section> sections_;
};

}  // namespace offtrace::harness
