// The code and the function names of an ELF file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "harness/php/binary/processors/processor.h"

namespace offtrace::harness::php {

struct ElfFile {
  struct Function {
    std::string name;
    std::uint64_t size = 0;
    std::string file;  // of the source, which is known of a static function only
  };

  const Processor* processor = nullptr;
  std::uint64_t text_address = 0;
  std::string text;
  std::uint64_t constants_address = 0;
  std::string constants;  // its string literals among them
  bool is_stripped = false;
  std::filesystem::path debug_file;  // which has its debug information, if any has
  // By address. A stripped file has names only for those that it exports.
  std::map<std::uint64_t, Function> functions;

  std::set<std::uint64_t> failure_reports;  // what assertions and sanitizers call to fail

  const Function* function_at(std::uint64_t address) const;  // or null

  std::string_view code_of(std::uint64_t function) const;
  std::string_view literal_at(std::uint64_t address) const;  // or empty
  // As the source has it, or empty.
  std::string name_at(std::uint64_t address) const;

  // Takes symbols also from the file in `debug_folder` that has its build id, where Debian's
  // -dbgsym packages and Fedora's -debuginfo ones put them. Throws support::Error.
  static ElfFile read(const std::filesystem::path& path,
                      const std::filesystem::path& debug_folder = "/usr/lib/debug");
};

}  // namespace offtrace::harness::php
