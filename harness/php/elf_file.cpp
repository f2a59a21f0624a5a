#include "harness/php/elf_file.h"

#include <elf.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "harness/php/processor.h"
#include "support/error.h"

namespace offtrace::harness::php {
namespace {

// Reads only the parts that are asked for: a debug build has hundreds of megabytes.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
    std::error_code unreadable;
    size_ = std::filesystem::file_size(path, unreadable);
    if (unreadable) throw support::Error("cannot read " + path.string());
  }

  std::string bytes(std::uint64_t offset, std::uint64_t size) {
    if (offset > size_ || size > size_ - offset) refuse();
    std::string bytes(size, '\0');
    file_.seekg(static_cast<std::streamoff>(offset));
    if (!file_.read(bytes.data(), static_cast<std::streamsize>(size))) refuse();
    return bytes;
  }

  template <typename Entry>
  std::vector<Entry> table(std::uint64_t offset, std::uint64_t count) {
    const std::string raw = bytes(offset, count * sizeof(Entry));
    std::vector<Entry> entries(count);
    if (count > 0) std::memcpy(entries.data(), raw.data(), raw.size());
    return entries;
  }

  [[noreturn]] void refuse() const {
    throw support::Error(path_.string() + " is not an ELF file with code for this processor");
  }

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
};

std::string text_at(const std::string& names, std::size_t offset) {
  return offset < names.size() ? names.c_str() + offset : "";
}

}  // namespace

const ElfFile::Function* ElfFile::function_at(std::uint64_t address) const {
  const auto after = functions.upper_bound(address);
  if (after == functions.begin()) return nullptr;
  const auto& [start, function] = *std::prev(after);
  return address - start < function.size ? &function : nullptr;
}

std::string ElfFile::name_at(std::uint64_t address) const {
  const Function* function = function_at(address);
  // GCC's copies of a function are named like "name.isra.0".
  return function == nullptr ? "" : function->name.substr(0, function->name.find('.'));
}

ElfFile ElfFile::read(const std::filesystem::path& path) {
  Reader reader(path);
  const Elf64_Ehdr header = reader.table<Elf64_Ehdr>(0, 1).front();
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != elf_machine())
    reader.refuse();
  const std::vector sections = reader.table<Elf64_Shdr>(header.e_shoff, header.e_shnum);
  const auto contents = [&](std::size_t index) {
    if (index >= sections.size()) reader.refuse();
    return reader.bytes(sections[index].sh_offset, sections[index].sh_size);
  };

  ElfFile elf;
  const std::string section_names = contents(header.e_shstrndx);
  for (const Elf64_Shdr& section : sections) {
    if (text_at(section_names, section.sh_name) == ".text") {
      elf.text_address = section.sh_addr;
      elf.text = reader.bytes(section.sh_offset, section.sh_size);
    } else if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) {
      const std::string names = contents(section.sh_link);
      for (const Elf64_Sym& symbol :
           reader.table<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
          elf.functions[symbol.st_value] = {text_at(names, symbol.st_name), symbol.st_size};
      }
    }
  }
  if (elf.text.empty()) reader.refuse();
  return elf;
}

}  // namespace offtrace::harness::php
