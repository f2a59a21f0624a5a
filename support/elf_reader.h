// An ELF file, opened with elfutils.
//
// Only libelf and the parts of libdw that take an open file are used. libdwfl is not, since its
// searches for debug files may ask a debuginfod server.
#pragma once

#include <gelf.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "support/descriptor.h"

namespace offtrace::support {

// Reads only the parts that are asked for: a debug build has hundreds of megabytes.
class ElfReader {
 public:
  struct Section {
    Elf_Scn* handle = nullptr;  // null if the file has no such section
    GElf_Shdr header{};

    std::string contents() const;  // empty if the file lacks them
  };

  explicit ElfReader(const std::filesystem::path& path);

  const Descriptor& file() const { return file_; }  // closed if it cannot be read

  // For libelf, or for dwarf_begin_elf(). If this is no ELF file, their functions report failure.
  Elf* handle() const { return handle_.get(); }

  // EM_NONE unless it is an ELF file with sections. One that is cut short has none.
  GElf_Half machine() const;
  Section section(std::string_view name) const;
  // From the section with the index `table`, or empty.
  std::string string_at(std::size_t table, std::size_t offset) const;

  // The bytes of the linker's hash of the file, or none. They last as long as the reader.
  std::string_view gnu_build_id() const;

 private:
  Descriptor file_;
  std::unique_ptr<Elf, decltype(&elf_end)> handle_ = {nullptr, elf_end};
};

}  // namespace offtrace::support
