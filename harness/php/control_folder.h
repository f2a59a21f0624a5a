// The scratch folder through which offtrace hands php one run after another. See fork_protocol.h.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/model/subject.h"
#include "harness/php/containment/containment.h"
#include "harness/php/preload/fork_protocol.h"
#include "support/files.h"
#include "support/mapped_file.h"

namespace offtrace::harness::php {

class ControlFolder {
 public:
  explicit ControlFolder(Containment containment);
  ControlFolder(const ControlFolder&) = delete;
  ControlFolder& operator=(const ControlFolder&) = delete;
  ~ControlFolder();

  const std::filesystem::path& path() const { return scratch_.path(); }
  // Has a subject's files, and its script unless it has a place.
  const std::filesystem::path& own_folder() const { return own_folder_; }
  std::filesystem::path input_file() const { return scratch_ / "input"; }
  std::uint64_t input_inode() const;
  // Takes the place of what offtrace itself has open there, as after `3>>report`.
  std::filesystem::path descriptor_file(int number) const {
    return tool_file("descriptor-" + std::to_string(number));
  }
  std::filesystem::path put(const std::filesystem::path& name, std::string_view bytes) const {
    return scratch_.put(name, bytes);
  }

  protocol::Brief& brief() { return *static_cast<protocol::Brief*>(brief_.data()); }

  // Writes the subject's script, files and input, in the place of those of the last.
  void lay_out(const Subject& subject);
  // Writes the files for its prelude and its uncached paths, and names them in `ini`.
  void lay_out_experiment(const Subject& subject, Ini& ini) const;
  // A hardened php.ini is not to keep offtrace's own scripts from running.
  void open_tools_to_scripts(Ini& ini) const;
  // Reads and removes a file that the last run may have added to, such as kNotesFile.
  std::string take(const char* name) const;

  // Says that a run may have left something in own_folder().
  void note_litter() { has_litter_ = true; }

 private:
  void lay_out_stand_ins(const std::map<std::string, std::string>& wanted);
  std::filesystem::path tool_file(const std::string& name) const {
    return scratch_ / protocol::kToolFolder / name;
  }
  support::ScratchFolder scratch_;
  std::filesystem::path own_folder_ = scratch_ / protocol::kOwnFolder;
  support::MappedFile brief_;
  std::optional<std::string> input_;
  std::map<std::string, std::string> stand_ins_;  // as they are on disk
  bool has_litter_ = false;
};

}  // namespace offtrace::harness::php
