#include "harness/php/binary/elf_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "support/elf_reader.h"
#include "support/error.h"

namespace offtrace::harness::php {
namespace {

using support::ElfReader;

ElfReader open_with_code(const std::filesystem::path& path) {
  ElfReader elf(path);
  if (!elf.file().is_open()) throw support::Error("cannot read " + path.string());
  if (find_processor(elf.machine()) == nullptr || elf.section(".text").header.sh_size == 0)
    throw support::Error(path.string() +
                         " is not an ELF file with code for a processor that offtrace knows");
  return elf;
}

// Each source file's name comes before its static functions.
void add_symbols(const ElfReader& elf, std::map<std::uint64_t, ElfFile::Function>& functions) {
  for (const char* table : {".dynsym", ".symtab"}) {
    const ElfReader::Section section = elf.section(table);
    Elf_Data* symbols = elf_getdata(section.handle, nullptr);
    std::string file;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(symbols, index, &symbol) != nullptr; ++index) {
      const std::string name = elf.string_at(section.header.sh_link, symbol.st_name);
      if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) file = name;
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) continue;
      const bool is_static = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
      functions[symbol.st_value] = {name, symbol.st_size, is_static ? file : ""};
    }
  }
}

std::string name_of_debug_file(std::string_view build_id) {
  std::string digits;
  for (const unsigned char byte : build_id) digits += fmt::format("{:02x}", byte);
  return fmt::format(".build-id/{:.2}/{}.debug", digits, digits.empty() ? "" : digits.substr(2));
}

// In order, from the unwinder's index, which stripping leaves and which libdw has no call to list.
// It is in the one encoding that linkers write: three words, and then two offsets for each
// function.
std::vector<std::uint64_t> function_starts(const ElfReader& elf) {
  const ElfReader::Section index = elf.section(".eh_frame_hdr");
  const std::string bytes = index.contents();
  std::vector<std::uint64_t> starts;
  if (!bytes.starts_with("\x01\x1B\x03\x3B")) return starts;
  std::int32_t offset = 0;
  for (std::size_t at = 3 * sizeof offset; at + sizeof offset <= bytes.size();
       at += 2 * sizeof offset) {
    std::memcpy(&offset, &bytes[at], sizeof offset);
    starts.push_back(index.header.sh_addr + offset);
  }
  return starts;
}

bool reports_failure(std::string_view function) {
  return function.starts_with("__asan_report_") || function.starts_with("__ubsan_handle_") ||
         function.starts_with("__msan_warning") || function == "__assert_fail";
}

// A shared runtime's function is called through a stub, which jumps by the slot that has its name.
void add_stubs_of_reports(const ElfReader& elf, const Processor& processor,
                          std::set<std::uint64_t>& reports) {
  constexpr std::size_t kStubSize = 16;
  const ElfReader::Section symbols = elf.section(".dynsym");
  Elf_Data* relocations = elf_getdata(elf.section(".rela.plt").handle, nullptr);
  std::set<std::uint64_t> slots;
  GElf_Rela relocation;
  for (int index = 0; gelf_getrela(relocations, index, &relocation) != nullptr; ++index) {
    GElf_Sym symbol{};
    gelf_getsym(elf_getdata(symbols.handle, nullptr),
                static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol);
    if (reports_failure(elf.string_at(symbols.header.sh_link, symbol.st_name)))
      slots.insert(relocation.r_offset);
  }
  for (const char* name : {".plt", ".plt.sec"}) {
    const ElfReader::Section stubs = elf.section(name);
    const std::string code = slots.empty() ? "" : stubs.contents();
    for (std::size_t at = 0; at < code.size(); at += kStubSize) {
      const std::uint64_t stub = stubs.header.sh_addr + at;
      for (const std::uint64_t used : processor.find_references(code.substr(at, kStubSize), stub)) {
        if (slots.contains(used)) reports.insert(stub);
      }
    }
  }
}

}  // namespace

const ElfFile::Function* ElfFile::function_at(std::uint64_t address) const {
  const auto after = functions.upper_bound(address);
  if (after == functions.begin()) return nullptr;
  const auto& [start, function] = *std::prev(after);
  return address - start < function.size ? &function : nullptr;
}

std::string_view ElfFile::code_of(std::uint64_t function) const {
  if (function - text_address >= text.size()) return {};
  return std::string_view(text).substr(function - text_address, functions.at(function).size);
}

std::string_view ElfFile::literal_at(std::uint64_t address) const {
  return address - constants_address < constants.size() ? &constants[address - constants_address]
                                                        : "";
}

std::string ElfFile::name_at(std::uint64_t address) const {
  const Function* function = function_at(address);
  // GCC's copies of a function are named like "name.isra.0".
  return function == nullptr ? "" : function->name.substr(0, function->name.find('.'));
}

ElfFile ElfFile::read(const std::filesystem::path& path,
                      const std::filesystem::path& debug_folder) {
  const ElfReader own = open_with_code(path);
  const ElfReader::Section text = own.section(".text");
  ElfFile elf = {.processor = find_processor(own.machine()),
                 .text_address = text.header.sh_addr,
                 .text = text.contents(),
                 .constants_address = own.section(".rodata").header.sh_addr,
                 .constants = own.section(".rodata").contents()};
  if (elf.text.empty()) throw support::Error(path.string() + " has no code to read");
  add_symbols(own, elf.functions);
  elf.is_stripped = own.section(".symtab").handle == nullptr;
  elf.debug_file = path;
  std::error_code missing;
  if (const std::filesystem::path symbols = debug_folder / name_of_debug_file(own.gnu_build_id());
      is_regular_file(symbols, missing)) {
    add_symbols(open_with_code(symbols), elf.functions);
    elf.is_stripped = false;
    elf.debug_file = symbols;
  }

  const std::vector<std::uint64_t> starts = function_starts(own);
  const std::uint64_t end = elf.text_address + elf.text.size();
  for (std::size_t index = 0; index < starts.size(); ++index) {
    const std::uint64_t start = starts[index];
    const std::uint64_t next = index + 1 < starts.size() ? std::min(starts[index + 1], end) : end;
    if (start >= elf.text_address && start < next && elf.function_at(start) == nullptr)
      elf.functions[start] = {.size = next - start};
  }
  add_stubs_of_reports(own, *elf.processor, elf.failure_reports);
  for (const auto& [start, function] : elf.functions) {
    if (reports_failure(function.name)) elf.failure_reports.insert(start);
  }
  return elf;
}

}  // namespace offtrace::harness::php
