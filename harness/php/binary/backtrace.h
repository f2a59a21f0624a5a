// Puts names to the frames that the library inside php noted at a crash.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "harness/php/binary/elf_file.h"
#include "harness/php/preload/fork_protocol.h"

namespace offtrace::harness::php {

// Threads may share it.
class Backtraces {
 public:
  // Innermost first: "zend_hash_find (php+0x4e11c2)", or "generated code (f() on line 3)".
  std::vector<std::string> read(const protocol::Brief::Report& report,
                                const std::filesystem::path& binary);

 private:
  std::string function_at(const std::filesystem::path& file, std::uint64_t address);

  std::mutex mutex_;
  std::map<std::filesystem::path, ElfFile> files_;
};

}  // namespace offtrace::harness::php
