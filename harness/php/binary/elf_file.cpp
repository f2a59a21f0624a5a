#include "harness/php/binary/elf_file.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <vector>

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
    throw support::Error(path_.string() +
                         " is not an ELF file with code for a processor that offtrace knows");
  }

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
};

std::string text_at(const std::string& names, std::size_t offset) {
  return offset < names.size() ? names.c_str() + offset : "";
}

class Sections : public Reader {
 public:
  explicit Sections(const std::filesystem::path& path) : Reader(path) {
    const Elf64_Ehdr header = table<Elf64_Ehdr>(0, 1).front();
    processor_ = find_processor(header.e_machine);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || processor_ == nullptr) refuse();
    all_ = table<Elf64_Shdr>(header.e_shoff, header.e_shnum);
    names_ = contents_at(header.e_shstrndx);
  }

  const Processor* processor() const { return processor_; }
  std::uint64_t address_of(std::string_view name) const { return find(name).sh_addr; }
  // Empty if there is no such section.
  std::string contents(std::string_view name) {
    const Elf64_Shdr section = find(name);
    return bytes(section.sh_offset, section.sh_size);
  }

  // Each source file's name comes before its static functions.
  void add_symbols(std::map<std::uint64_t, ElfFile::Function>& functions) {
    for (const Elf64_Shdr& section : all_) {
      if (section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) continue;
      const std::string names = contents_at(section.sh_link);
      std::string file;
      for (const Elf64_Sym& symbol :
           table<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE) file = text_at(names, symbol.st_name);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) continue;
        functions[symbol.st_value] = {text_at(names, symbol.st_name), symbol.st_size,
                                      ELF64_ST_BIND(symbol.st_info) == STB_LOCAL ? file : ""};
      }
    }
  }

  std::string name_of_debug_file() {
    const std::string note = contents(".note.gnu.build-id");
    std::string name = ".build-id/";
    constexpr std::size_t kId = sizeof(Elf64_Nhdr) + sizeof "GNU";
    for (std::size_t at = kId; at < note.size(); ++at)
      name += fmt::format("{:02x}{}", static_cast<unsigned char>(note[at]), at == kId ? "/" : "");
    return name + ".debug";
  }

  // In order, from the unwinder's index, which stripping leaves. It is in the one encoding that
  // linkers write: three words, and then two offsets for each function.
  std::vector<std::uint64_t> function_starts() {
    const Elf64_Shdr index = find(".eh_frame_hdr");
    constexpr std::int32_t kEncoding = 0x3B031B01;
    const std::vector words = table<std::int32_t>(index.sh_offset, index.sh_size / 4);
    std::vector<std::uint64_t> starts;
    for (std::size_t at = 3; at < words.size() && words[0] == kEncoding; at += 2)
      starts.push_back(index.sh_addr + words[at]);
    return starts;
  }

 private:
  Elf64_Shdr find(std::string_view name) const {
    const auto found = std::ranges::find(
        all_, name, [&](const Elf64_Shdr& each) { return text_at(names_, each.sh_name); });
    return found == all_.end() ? Elf64_Shdr() : *found;
  }

  std::string contents_at(std::size_t index) {
    if (index >= all_.size()) refuse();
    return bytes(all_[index].sh_offset, all_[index].sh_size);
  }

  const Processor* processor_;
  std::vector<Elf64_Shdr> all_;
  std::string names_;
};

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

ElfFile ElfFile::read(const std::filesystem::path& path,
                      const std::filesystem::path& debug_folder) {
  Sections own(path);
  ElfFile elf = {.processor = own.processor(),
                 .text_address = own.address_of(".text"),
                 .text = own.contents(".text"),
                 .constants = own.contents(".rodata")};
  if (elf.text.empty()) own.refuse();
  own.add_symbols(elf.functions);
  std::error_code missing;
  if (const std::filesystem::path symbols = debug_folder / own.name_of_debug_file();
      is_regular_file(symbols, missing))
    Sections(symbols).add_symbols(elf.functions);

  const std::vector<std::uint64_t> starts = own.function_starts();
  const std::uint64_t end = elf.text_address + elf.text.size();
  for (std::size_t index = 0; index < starts.size(); ++index) {
    const std::uint64_t start = starts[index];
    const std::uint64_t next = index + 1 < starts.size() ? std::min(starts[index + 1], end) : end;
    if (start >= elf.text_address && start < next && elf.function_at(start) == nullptr)
      elf.functions[start] = {.size = next - start};
  }
  return elf;
}

}  // namespace offtrace::harness::php
