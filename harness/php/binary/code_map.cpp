#include "harness/php/binary/code_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <utility>

#include "harness/php/binary/compiler_code.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using protocol::Address;
using protocol::kInExtension;
using protocol::Patch;

// The blocks in which an assertion or a sanitizer's check has failed, in order. No sound run gets
// there, and to hold their branches would only silence the report.
std::vector<Address> failed_checks_in(const ElfFile& elf, std::uint64_t function,
                                      const std::vector<Address>& blocks) {
  std::vector<Address> failed;
  for (std::size_t index = 0; !elf.failure_reports.empty() && index < blocks.size(); ++index) {
    const std::uint64_t start = blocks[index] & ~kInExtension;
    const std::string_view code = elf.code_of(function).substr(
        start - function, index + 1 < blocks.size() ? blocks[index + 1] - blocks[index] : SIZE_MAX);
    if (std::ranges::any_of(elf.processor->find_references(code, start),
                            [&](std::uint64_t used) { return elf.failure_reports.contains(used); }))
      failed.push_back(blocks[index]);
  }
  return failed;
}

}  // namespace

CodeMap::CodeMap(const std::filesystem::path& binary, const std::filesystem::path& extension) {
  add_module(binary, 0);
  if (!extension.empty()) add_module(extension, kInExtension);
}

const Branch* CodeMap::branch_at(Address address) const {
  const auto branch = std::ranges::lower_bound(branches_, address, {}, &Branch::address);
  return branch != branches_.end() && branch->address == address ? &*branch : nullptr;
}

void CodeMap::add_module(const std::filesystem::path& path, Address base) {
  Module module = {path.filename(), base, ElfFile::read(path)};
  ElfFile& elf = module.symbols;
  processor_ = elf.processor;
  if (elf.text_address + elf.text.size() >= kInExtension)
    throw support::Error(path.string() + " has its code at too high an address");
  id_ = fmt::format("{:016x}", support::stable_hash(elf.text, support::stable_hash(id_)));
  module.compiler = compiler_functions(elf);
  module.sources = std::make_unique<SourceMap>(elf.debug_file);
  for (const std::uint64_t start : module.compiler) add_function(module, start);
  elf.text = {};  // only the symbols are kept
  modules_.push_back(std::move(module));
}

void CodeMap::add_function(const Module& module, std::uint64_t start) {
  const ElfFile& elf = module.symbols;
  const std::string_view code = elf.code_of(start);
  const Address first = module.base + static_cast<Address>(start);
  const bool overlaps = !block_breakpoints_.empty() && first <= block_breakpoints_.back().address;
  if (code.empty() || overlaps) return;

  std::vector<Address> blocks = processor_->find_blocks(code, first);
  const std::vector<Address> failed = failed_checks_in(elf, start, blocks);
  const auto can_be_reached = [&](Address address) {
    return address - module.base - elf.text_address < elf.text.size() &&
           !std::ranges::binary_search(failed, address);
  };
  const std::string name = function_with(module, start);
  for (const Branch& branch : processor_->find_branches(code, first)) {
    if (!can_be_reached(branch.next) || !can_be_reached(branch.target)) continue;
    branches_.push_back(branch);
    branches_of_function_[name].push_back(branch.address);
  }
  std::erase_if(blocks, std::not_fn(can_be_reached));
  for (const Address block : blocks) block_breakpoints_.push_back({block, processor_->breakpoint});
  pieces_.push_back({name, static_cast<std::uint32_t>(blocks.size())});
}

// One without a name goes by the address of its start.
std::string CodeMap::function_with(const Module& module, std::uint64_t address) {
  const std::string name = module.symbols.name_at(address);
  const auto function = std::prev(module.symbols.functions.upper_bound(address));
  return name.empty() ? fmt::format("{}+{:#x}", module.name, function->first) : name;
}

const CodeMap::Module& CodeMap::module_at(Address address) const {
  return (address & kInExtension) != 0 ? modules_.back() : modules_.front();
}

Patches CodeMap::entry_breakpoints() const {
  Patches entries;
  for (const Module& module : modules_) {
    for (const auto& [start, function] : module.symbols.functions) {
      if (function.name.empty() || std::ranges::binary_search(module.compiler, start))
        entries.push_back({module.base + static_cast<Address>(start), processor_->breakpoint});
    }
  }
  return entries;
}

double CodeMap::share_known(const Patches& with_jit, const Patches& without) const {
  std::uint64_t known = 0;
  std::uint64_t all = 0;
  for (std::size_t index = 0; index < with_jit.size(); ++index) {
    if (with_jit[index].reached == 0 || without[index].reached != 0) continue;
    const Module& module = module_at(with_jit[index].address);
    const std::uint64_t start = with_jit[index].address - module.base;
    const std::uint64_t size = module.symbols.functions.at(start).size;
    all += size;
    known += std::ranges::binary_search(module.compiler, start) ? size : 0;
  }
  return all == 0 ? 0 : static_cast<double>(known) / static_cast<double>(all);
}

bool CodeMap::is_stripped() const {
  return std::ranges::any_of(modules_, [](const Module& each) { return each.symbols.is_stripped; });
}

bool CodeMap::has_opcode(std::string_view name) const {
  return support::contains(modules_.front().symbols.constants,
                           fmt::format("ZEND_{}{}", name, '\0'));
}

Edges CodeMap::edges() const {
  Edges edges;
  for (const Branch& branch : branches_)
    edges.insert(edges.end(), {edge_at(branch.address, false), edge_at(branch.address, true)});
  return edges;
}

Patches CodeMap::breakpoints_on(std::span<const Edge> edges) const {
  std::vector<Address> places;
  for (const Edge edge : edges) {
    if (const Branch* branch = branch_at(branch_of(edge)))
      places.insert(places.end(), {branch->address, is_jump(edge) ? branch->target : branch->next});
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  Patches breakpoints;
  for (const Address place : places) breakpoints.push_back({place, processor_->breakpoint});
  return breakpoints;
}

Edges CodeMap::edges_between(const Patches& reached, std::span<const Edge> among) const {
  const auto time_at = [&](Address place) -> int {
    const auto patch = std::ranges::lower_bound(reached, place, {}, &Patch::address);
    return patch != reached.end() && patch->address == place ? patch->reached : 0;
  };
  std::vector<std::pair<int, Edge>> timed;
  for (const Patch& start : reached) {
    const Branch* branch = start.reached != 0 ? branch_at(start.address) : nullptr;
    for (const bool jumps : {false, true}) {
      const Edge edge = edge_at(start.address, jumps);
      const int end = branch != nullptr ? time_at(jumps ? branch->target : branch->next) : 0;
      if (end != 0 && std::ranges::binary_search(among, edge))
        timed.emplace_back(std::max<int>(start.reached, end), edge);
    }
  }
  std::ranges::sort(timed);
  Edges edges;
  for (const auto& [time, edge] : timed) edges.push_back(edge);
  return edges;
}

Patches CodeMap::blocking(std::span<const Edge> edges) const {
  std::map<Address, bool> blocks_jump;
  for (const Edge edge : edges) blocks_jump.try_emplace(branch_of(edge), is_jump(edge));

  Patches patches;
  for (const auto& [address, jumps] : blocks_jump) {
    const Branch* branch = branch_at(address);
    if (branch != nullptr)
      (jumps ? processor_->make_never_jump : processor_->make_always_jump)(*branch, patches);
  }
  return patches;
}

std::vector<SourceLine> CodeMap::lines_of_blocks() const {
  std::vector<SourceLine> lines;
  lines.reserve(block_breakpoints_.size());
  for (const protocol::Patch& block : block_breakpoints_)
    lines.push_back(module_at(block.address).sources->line_at(block.address & ~kInExtension));
  return lines;
}

CodePlace CodeMap::locate(Edge edge) const {
  const Module& module = module_at(branch_of(edge));
  const Address address = branch_of(edge) & ~kInExtension;
  CodePlace place = {function_with(module, address), fmt::format("{}+{:#x}", module.name, address)};
  module.sources->fill_in(address, place);
  return place;
}

std::string CodeMap::name_of(Edge edge) const {
  const std::vector<Address>& branches = branches_in_function_of(edge);
  return fmt::format("{}:{}/{}{}", function_of(edge),
                     std::ranges::lower_bound(branches, branch_of(edge)) - branches.begin(),
                     branches.size(), is_jump(edge) ? '+' : '-');
}

std::string CodeMap::function_of(Edge edge) const {
  return function_with(module_at(branch_of(edge)), branch_of(edge) & ~kInExtension);
}

const std::vector<Address>& CodeMap::branches_in_function_of(Edge edge) const {
  return branches_of_function_.at(function_of(edge));
}

Edge CodeMap::first_of_condition(Edge edge) const {
  const Branch* branch = branch_at(branch_of(edge));
  const Address end = is_jump(edge) ? branch->target : branch->next;
  while (branch != branches_.data() && std::prev(branch)->target == end)
    edge = edge_at((--branch)->address, /*jumps=*/true);
  return edge;
}

std::optional<Edge> CodeMap::edge_named(std::string_view name) const {
  const std::size_t colon = name.rfind(':');
  const auto function = branches_of_function_.find(name.substr(0, colon));
  std::size_t index = 0;
  std::from_chars(name.data() + (colon + 1), name.data() + name.size(), index);
  if (function == branches_of_function_.end() || index >= function->second.size())
    return std::nullopt;
  const Edge edge = edge_at(function->second[index], name.ends_with('+'));
  return name_of(edge) == name ? std::optional(edge) : std::nullopt;
}

}  // namespace offtrace::harness::php
