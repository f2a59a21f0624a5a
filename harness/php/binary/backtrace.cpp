#include "harness/php/binary/backtrace.h"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <span>

#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// A crashing process may have written anything there.
std::string text_in(std::span<const char> field) {
  return support::printable({field.data(), strnlen(field.data(), field.size())});
}

std::string place_in_program(const protocol::Brief::Report& report) {
  const std::string function = text_in(report.crashed_in);
  const std::string name = function.empty() || function == "main" ? "the script" : function + "()";
  return report.crashed_at_line == 0 ? name
                                     : fmt::format("{} on line {}", name, report.crashed_at_line);
}

}  // namespace

std::vector<std::string> Backtraces::read(const protocol::Brief::Report& report,
                                          const std::filesystem::path& binary) {
  std::vector<std::string> frames;
  const std::string text = text_in(report.backtrace);
  for (const std::string_view line : support::split_lines(text)) {
    const std::vector<std::string_view> fields = support::split(line, '\t');
    if (fields.size() != 3) {
      frames.push_back(fmt::format("{} ({})", line, place_in_program(report)));
      break;
    }
    const std::uint64_t address = std::strtoull(std::string(fields[0]).c_str(), nullptr, 16);
    const std::filesystem::path file = fields[1].empty() ? binary : fields[1];
    const bool is_php = fields[1].empty() || file.filename().native().starts_with("opcache");
    const std::string name = is_php ? function_at(file, address) : std::string(fields[2]);
    frames.push_back(fmt::format("{} ({}+{:#x})", name.empty() ? "??" : name,
                                 file.filename().native(), address));
  }
  return frames;
}

std::string Backtraces::function_at(const std::filesystem::path& file, std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(file);
  try {
    if (is_new) entry->second.functions = ElfFile::read(file).functions;
  } catch (const support::Error&) {
    return {};  // a script that starts php
  }
  return entry->second.name_at(address);
}

}  // namespace offtrace::harness::php
