#include "harness/php/binary/source_map.h"

#include <dwarf.h>
#include <fmt/core.h>

#include <fstream>
#include <optional>
#include <vector>

#include "support/text.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

// Clang writes no index of addresses, so each unit is asked.
std::optional<Dwarf_Die> unit_with(Dwarf* dwarf, std::uint64_t address) {
  Dwarf_Die die;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
    if (dwarf_haspc(&die, address) > 0) return die;
  }
  return std::nullopt;
}

// The function with this address, and then each that is inlined there.
std::vector<Dwarf_Die> functions_at(Dwarf_Die scope, std::uint64_t address) {
  std::vector<Dwarf_Die> functions;
  for (bool has_more = dwarf_child(&scope, &scope) == 0; has_more;) {
    const bool is_inside = dwarf_haspc(&scope, address) > 0;
    if (is_inside && dwarf_tag(&scope) != DW_TAG_lexical_block) functions.push_back(scope);
    has_more = (is_inside ? dwarf_child : dwarf_siblingof)(&scope, &scope) == 0;
  }
  return functions;
}

std::string_view or_empty(const char* text) {
  return text != nullptr ? text : "";
}

Dwarf_Word number_in(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

std::string lines_around(const fs::path& file, int line) {
  constexpr int kContext = 3;
  std::error_code missing;
  std::ifstream source(is_regular_file(file, missing) ? file : "");
  std::string lines;
  std::string text;
  for (int number = 1; number <= line + kContext && std::getline(source, text); ++number) {
    if (number >= line - kContext)
      lines += fmt::format("{}{:>6} {}\n", number == line ? '>' : ' ', number,
                           support::replace_all(text, "\t", "  "));
  }
  return lines;
}

// From the root of php-src. The rest of the path is the builder's own.
std::string name_in_tree(const fs::path& file) {
  const std::string path = "/" + file.lexically_normal().string();
  for (const char* top : {"/ext/opcache/", "/Zend/"}) {
    if (support::contains(path, top)) return path.substr(path.rfind(top) + 1);
  }
  return file.filename();
}

}  // namespace

Dwarf_Line* SourceMap::row_at(std::uint64_t address) {
  if (!elf_) dwarf_.reset(dwarf_begin_elf(elf_.emplace(path_).handle(), DWARF_C_READ, nullptr));
  if (!unit_ || dwarf_haspc(&*unit_, address) <= 0) unit_ = unit_with(dwarf_.get(), address);
  return unit_ ? dwarf_getsrc_die(&*unit_, address) : nullptr;
}

SourceLine SourceMap::line_at(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  Dwarf_Line* row = row_at(address);
  int line = 0;
  if (dwarf_lineno(row, &line) != 0) return {};
  return {name_in_tree(or_empty(dwarf_linesrc(row, nullptr, nullptr))),
          static_cast<std::uint32_t>(line)};
}

void SourceMap::fill_in(std::uint64_t address, CodePlace& place) {
  const std::lock_guard lock(mutex_);
  Dwarf_Line* row = row_at(address);
  std::optional<Dwarf_Die> unit = unit_;
  Dwarf_Files* files = nullptr;
  int line = 0;
  if (dwarf_lineno(row, &line) != 0 || dwarf_getsrcfiles(&*unit, &files, nullptr) != 0) return;
  fs::path file = or_empty(dwarf_linesrc(row, nullptr, nullptr));

  // A header's little functions are used everywhere, so it is their caller that tells the place.
  std::vector<Dwarf_Die> functions = functions_at(*unit, address);
  for (; functions.size() > 1 && file.extension() == ".h"; functions.pop_back()) {
    file = or_empty(
        dwarf_filesrc(files, number_in(functions.back(), DW_AT_call_file), nullptr, nullptr));
    line = static_cast<int>(number_in(functions.back(), DW_AT_call_line));
  }
  if (!functions.empty()) place.function = or_empty(dwarf_diename(&functions.back()));
  Dwarf_Attribute folder;
  file = or_empty(dwarf_formstring(dwarf_attr(&*unit, DW_AT_comp_dir, &folder))) / file;
  place.file = name_in_tree(file);
  place.line = line;
  // A source that was edited after the build has other lines.
  std::error_code missing;
  if (last_write_time(file, missing) <= last_write_time(path_, missing))
    place.source = lines_around(file, line);
}

}  // namespace offtrace::harness::php
