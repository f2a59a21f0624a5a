// Where in PHP's source an address comes from, by a file's debug information.
#pragma once

#include <elfutils/libdw.h>

#include <filesystem>
#include <mutex>
#include <optional>

#include "harness/model/instrumentation.h"
#include "support/elf_reader.h"

namespace offtrace::harness::php {

// It reads nothing until it is asked. Threads may share it.
class SourceMap {
 public:
  explicit SourceMap(std::filesystem::path elf) : path_(std::move(elf)) {}

  // Adds the file, the line and the source, as far as they are known. If the code was inlined, it
  // also corrects the function.
  void fill_in(std::uint64_t address, CodePlace& place);

  // The line itself, also if that is in a header.
  SourceLine line_at(std::uint64_t address);

 private:
  Dwarf_Line* row_at(std::uint64_t address);

  std::filesystem::path path_;
  std::mutex mutex_;
  std::optional<support::ElfReader> elf_;
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_ = {nullptr, dwarf_end};
  std::optional<Dwarf_Die> unit_;  // of the last row
};

}  // namespace offtrace::harness::php
