// The code and the function names of an ELF file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace offtrace::harness::php {

struct ElfFile {
  struct Function {
    std::string name;
    std::uint64_t size = 0;
  };

  std::uint64_t text_address = 0;
  std::string text;
  // By address. A stripped file has only those that it exports.
  std::map<std::uint64_t, Function> functions;

  const Function* function_at(std::uint64_t address) const;  // or null

  // As the source has it, or empty.
  std::string name_at(std::uint64_t address) const;

  // Throws support::Error.
  static ElfFile read(const std::filesystem::path& path);
};

}  // namespace offtrace::harness::php
