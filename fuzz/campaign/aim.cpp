#include "fuzz/campaign/aim.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

harness::Blocks blocks_of(const std::string& pattern, std::span<const harness::Piece> pieces) {
  harness::Blocks blocks;
  harness::Block next = 0;
  for (const harness::Piece& piece : pieces) {
    const harness::Block first = std::exchange(next, next + piece.blocks);
    if (!names_function(pattern, piece.function)) continue;
    for (harness::Block block = first; block < next; ++block) blocks.push_back(block);
  }
  return blocks;
}

std::pair<std::uint32_t, std::uint32_t> range_in(std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {1, UINT32_MAX};
  const char* end = name.data() + name.size();
  std::uint32_t first = 0;
  const char* rest = std::from_chars(name.data() + colon + 1, end, first).ptr;
  std::uint32_t last = first;
  if (rest != end && *rest == '-') rest = std::from_chars(rest + 1, end, last).ptr;
  if (rest != end || first == 0 || last < first)
    throw support::Error(fmt::format("--focus: {} is not FILE:LINE or FILE:FIRST-LAST", name));
  return {first, last};
}

}  // namespace

bool names_function(const std::string& pattern, const std::string& function) {
  return fnmatch(pattern.c_str(), function.c_str(), 0) == 0;
}

bool names_lines(std::string_view name) {
  const std::string_view file = name.substr(0, name.find(':'));
  return file.ends_with(".c") || file.ends_with(".h") || file.ends_with(".dasc");
}

// A line in the middle of a block starts none, so the range grows back to one that does, if that is
// near.
harness::Blocks blocks_at(std::string_view name, std::span<const harness::SourceLine> lines) {
  const std::string file = fmt::format("/{}", name.substr(0, name.find(':')));
  const auto is_in_file = [&](const harness::SourceLine& each) {
    return ("/" + each.file).ends_with(file) || file.ends_with("/" + each.file);
  };
  const auto [first, last] = range_in(name);
  constexpr std::uint32_t kLongestBlock = 12;
  std::uint32_t start = first;
  std::uint32_t nearest = kLongestBlock;
  for (const harness::SourceLine& each : lines) {
    if (each.line > first || first - each.line > nearest || !is_in_file(each)) continue;
    start = each.line;
    nearest = first - start;
  }
  harness::Blocks blocks;
  for (harness::Block block = 0; block < lines.size(); ++block) {
    if (lines[block].line >= start && lines[block].line <= last && is_in_file(lines[block]))
      blocks.push_back(block);
  }
  return blocks;
}

// A patch may well touch lines that have no code, so those are refused only if all are such.
Aim Aim::at(std::span<const std::string> names, harness::Target& target) {
  if (names.empty()) return {};
  const harness::Instrumentation* code = target.instrumentation();
  if (code == nullptr) {
    throw support::Error(fmt::format(
        "--focus needs a real PHP with a fork server, and cannot see into {}", target.info().name));
  }
  const auto lines = std::ranges::any_of(names, names_lines) ? code->lines_of_blocks()
                                                             : std::vector<harness::SourceLine>();
  Aim aim;
  std::set<harness::Block> blocks;
  for (const std::string& name : names) {
    const std::string opcode = name.substr(name.starts_with("ZEND_") ? 5 : 0);
    const harness::Blocks named =
        names_lines(name) ? blocks_at(name, lines) : blocks_of(name, code->pieces());
    blocks.insert(named.begin(), named.end());
    if (code->has_opcode(opcode)) {
      aim.opcodes.push_back(opcode);
    } else if (named.empty() && !names_lines(name)) {
      throw support::Error(fmt::format(
          "--focus: {} is no opcode of {}, nor a function of its optimizer or JIT. For one that "
          "was inlined, name its caller; a stripped binary needs its debug symbols",
          name, target.info().name));
    }
  }
  if (blocks.empty() && aim.opcodes.empty()) {
    throw support::Error(
        fmt::format("--focus: the optimizer and JIT of {} have no code at {}; lines need a build "
                    "with debug information",
                    target.info().name, names.front()));
  }
  aim.blocks.assign(blocks.begin(), blocks.end());
  return aim;
}

}  // namespace offtrace::fuzz
