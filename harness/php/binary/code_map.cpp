#include "harness/php/binary/code_map.h"

#include <fmt/core.h>

#include <algorithm>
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

// The JIT calls the VM's handlers, but a change to one of those changes the language.
bool is_vm_handler(const ElfFile::Function* function) {
  return function != nullptr &&
         (function->name.starts_with("execute_ex") || support::contains(function->name, "_SPEC"));
}

}  // namespace

CodeMap::CodeMap(const std::filesystem::path& binary, const std::filesystem::path& extension) {
  add_module(binary, 0);
  if (!extension.empty()) add_module(extension, kInExtension);

  std::vector<Address> places;
  for (const Branch& branch : branches_)
    places.insert(places.end(), {branch.address, branch.next, branch.target});
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  for (const Address place : places) breakpoints_.push_back({place, processor_->breakpoint});
}

const Branch* CodeMap::branch_at(Address address) const {
  const auto branch = std::ranges::lower_bound(branches_, address, {}, &Branch::address);
  return branch != branches_.end() && branch->address == address ? &*branch : nullptr;
}

void CodeMap::add_module(const std::filesystem::path& path, Address base) {
  ElfFile elf = ElfFile::read(path);
  processor_ = elf.processor;
  const std::string text = std::exchange(elf.text, {});  // only the symbols are kept
  if (elf.text_address + text.size() >= kInExtension)
    throw support::Error(path.string() + " has its code at too high an address");
  id_ = fmt::format("{:016x}", support::stable_hash(text, support::stable_hash(id_)));

  for (const Branch& branch :
       processor_->find_branches(text, base + static_cast<Address>(elf.text_address))) {
    if (!is_vm_handler(elf.function_at(branch.address - base))) branches_.push_back(branch);
  }
  modules_.push_back({path.filename(), std::move(elf)});
  add_blocks(modules_.back(), text, base);
}

void CodeMap::add_blocks(const Module& module, std::string_view text, Address base) {
  const ElfFile& elf = module.symbols;
  for (const std::uint64_t start : compiler_functions(elf, base == kInExtension)) {
    const Address first = base + static_cast<Address>(start);
    const bool overlaps = !block_breakpoints_.empty() && first <= block_breakpoints_.back().address;
    if (start - elf.text_address >= text.size() || overlaps) continue;
    const std::vector<Address> blocks = processor_->find_blocks(
        text.substr(start - elf.text_address, elf.functions.at(start).size), first);
    for (const Address block : blocks)
      block_breakpoints_.push_back({block, processor_->breakpoint});
    const std::string name = elf.name_at(start);
    pieces_.push_back({name.empty() ? fmt::format("{}+{:#x}", module.name, start) : name,
                       static_cast<std::uint32_t>(blocks.size())});
  }
}

bool CodeMap::has_opcode(std::string_view name) const {
  return support::contains(modules_.front().symbols.constants,
                           fmt::format("ZEND_{}{}", name, '\0'));
}

Edges CodeMap::edges_between(const Patches& reached) const {
  std::map<Address, int> times;
  for (const Patch& patch : reached) {
    if (patch.reached != 0) times.emplace_hint(times.end(), patch.address, patch.reached);
  }
  std::vector<std::pair<int, Edge>> timed;
  for (const auto& [place, time] : times) {
    const Branch* branch = branch_at(place);
    for (const bool jumps : {false, true}) {
      const auto end =
          branch != nullptr ? times.find(jumps ? branch->target : branch->next) : times.end();
      if (end != times.end())
        timed.emplace_back(std::max(time, end->second), edge_at(place, jumps));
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

std::string CodeMap::describe(Edge edge) const {
  const Module& module = (branch_of(edge) & kInExtension) != 0 ? modules_.back() : modules_.front();
  const Address address = branch_of(edge) & ~kInExtension;
  std::string place = fmt::format("{}+{:#x}", module.name, address);
  const std::string name = module.symbols.name_at(address);
  return name.empty() ? place : fmt::format("{} ({})", name, place);
}

}  // namespace offtrace::harness::php
