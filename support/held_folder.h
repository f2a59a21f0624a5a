// A folder that a long command works in, and that its owner may move meanwhile.
//
// write_file() creates missing folders, so after a move it would start a second folder under the
// old name. Instead, what is being written goes into the held folder, wherever that now is, and
// the command then ends with the new name.
#pragma once

#include <filesystem>

#include "support/descriptor.h"

namespace offtrace::support {

class HeldFolder {
 public:
  // Throws support::Error if the folder cannot be opened.
  explicit HeldFolder(std::filesystem::path path);
  HeldFolder(const HeldFolder&) = delete;
  HeldFolder& operator=(const HeldFolder&) = delete;
  ~HeldFolder();

  int descriptor() const { return descriptor_.number(); }

  // A name for `path` that stays right if the held folder round it moves. Any other path is
  // returned as it is.
  static std::filesystem::path pinned(const std::filesystem::path& path);

  // Throws Disruption if `path` lies in a held folder that has moved, and WriteError if that has
  // been removed.
  static void check_in_place(const std::filesystem::path& path);

 private:
  std::filesystem::path link() const;

  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace offtrace::support
