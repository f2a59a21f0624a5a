#include "fuzz/campaign/block_coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

namespace offtrace::fuzz {

BlockCoverage BlockCoverage::of(harness::Target& target) {
  const harness::Instrumentation* code = target.instrumentation();
  if (code == nullptr || code->pieces().empty()) return {};
  std::size_t blocks = 0;
  for (const harness::Piece& piece : code->pieces()) blocks += piece.blocks;
  return {code->code_id(),
          target.info().name,
          {code->pieces().begin(), code->pieces().end()},
          std::vector<bool>(blocks),
          std::vector<bool>(blocks)};
}

std::size_t BlockCoverage::count_reached() const {
  return std::count(reached.begin(), reached.end(), true);
}

harness::Blocks BlockCoverage::dark() const {
  harness::Blocks blocks;
  for (harness::Block block = 0; block < reached.size(); ++block) {
    if (!reached[block]) blocks.push_back(block);
  }
  return blocks;
}

harness::Blocks BlockCoverage::add(const harness::Blocks& blocks) {
  harness::Blocks firsts;
  for (const harness::Block block : blocks) {
    if (!reached[block]) firsts.push_back(block);
    reached[block] = true;
  }
  return firsts;
}

void BlockCoverage::join(const BlockCoverage& other) {
  if (code_id.empty()) *this = other;
  // Symbols that were installed since give the same code other blocks.
  if (other.code_id != code_id || other.reached.size() != reached.size()) return;
  for (std::size_t block = 0; block < reached.size(); ++block) {
    reached[block] = reached[block] || other.reached[block];
    in_corpus[block] = in_corpus[block] || other.in_corpus[block];
  }
}

std::vector<triage::FunctionCoverage> BlockCoverage::by_function() const {
  std::map<std::string, triage::FunctionCoverage> named;
  auto first = reached.begin();
  for (const harness::Piece& piece : pieces) {
    triage::FunctionCoverage& function = named[piece.function];
    function.name = piece.function;
    function.blocks += piece.blocks;
    function.reached += std::count(first, first + piece.blocks, true);
    first += piece.blocks;
  }
  std::vector<triage::FunctionCoverage> functions;
  functions.reserve(named.size());
  for (auto& [name, function] : named) functions.push_back(std::move(function));
  std::ranges::stable_sort(functions, std::greater(), &triage::FunctionCoverage::dark);
  return functions;
}

std::vector<triage::FunctionCoverage> BlockCoverage::by_line(
    const harness::Blocks& blocks, std::span<const harness::SourceLine> lines) const {
  std::map<std::pair<std::string, std::uint32_t>, triage::FunctionCoverage> placed;
  for (const harness::Block block : blocks) {
    triage::FunctionCoverage& line = placed[{lines[block].file, lines[block].line}];
    line.name = fmt::format("{}:{}", lines[block].file, lines[block].line);
    ++line.blocks;
    line.reached += reached[block] ? 1 : 0;
  }
  std::vector<triage::FunctionCoverage> all;
  all.reserve(placed.size());
  for (auto& [place, line] : placed) all.push_back(std::move(line));
  return all;
}

}  // namespace offtrace::fuzz
