#include "engine/diff/php/code_map.h"

#include <Zydis/Zydis.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::diff::php {
namespace {

using protocol::Address;
using protocol::kInExtension;
using protocol::Patch;

// `jcc rel8` is 7x and one byte of distance. `jcc rel32` is 0F 8x and four.
constexpr Address kShortLength = 2;
constexpr Address kNearLength = 6;
constexpr std::uint8_t kShortJump = 0xEB;
constexpr std::uint8_t kNearJump = 0xE9;
constexpr std::uint8_t kNoOperation = 0x90;

bool is_plain_branch(const ZydisDecodedInstruction& instruction) {
  if (instruction.meta.category != ZYDIS_CATEGORY_COND_BR) return false;
  const int family = instruction.opcode & 0xF0;
  return instruction.length == kShortLength ? family == 0x70
                                            : instruction.length == kNearLength && family == 0x80;
}

// The JIT calls the VM's handlers, but a change to one of those changes the language.
bool is_vm_handler(const ElfFile::Function* function) {
  return function != nullptr &&
         (function->name.starts_with("execute_ex") || support::contains(function->name, "_SPEC"));
}

Patches breakpoints_at(std::vector<Address> places) {
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  Patches patches;
  for (const Address place : places) patches.push_back({place, protocol::kBreakpoint});
  return patches;
}

}  // namespace

CodeMap::CodeMap(const std::filesystem::path& binary, const std::filesystem::path& extension) {
  add_module(binary, 0);
  if (!extension.empty()) add_module(extension, kInExtension);

  std::vector<Address> places;
  for (const Branch& branch : branches_)
    places.insert(places.end(), {branch.address, branch.next, branch.target});
  breakpoints_ = breakpoints_at(std::move(places));
}

const CodeMap::Branch* CodeMap::branch_at(Address address) const {
  const auto branch = std::ranges::lower_bound(branches_, address, {}, &Branch::address);
  return branch != branches_.end() && branch->address == address ? &*branch : nullptr;
}

// Compilers for x86-64 put no data among the code, so it can be decoded from end to end.
void CodeMap::add_module(const std::filesystem::path& path, Address base) {
  ElfFile elf = ElfFile::read(path);
  const std::string& text = elf.text;
  if (elf.text_address + text.size() >= kInExtension)
    throw support::Error(path.string() + " has its code at too high an address");
  id_ = fmt::format("{:016x}", support::stable_hash(text, support::stable_hash(id_)));

  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  const auto address_of = [&](std::size_t offset) {
    return base + static_cast<Address>(elf.text_address + offset);
  };
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    ZydisDecodedInstruction instruction;
    const bool decoded = ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
        &decoder, nullptr, &text[at], text.size() - at, &instruction));
    next = at + (decoded ? instruction.length : 1);
    if (!decoded || !is_plain_branch(instruction)) continue;
    if (is_vm_handler(elf.function_at(elf.text_address + at))) continue;
    const std::size_t target = next + instruction.raw.imm[0].value.s;
    if (next < text.size() && target < text.size())
      branches_.push_back({address_of(at), address_of(next), address_of(target)});
  }
  elf.text = std::string();
  modules_.push_back({path.filename(), std::move(elf)});
}

Patches CodeMap::watching(std::span<const Edge> edges) const {
  std::vector<Address> places;
  for (const Edge edge : edges) {
    if (const Branch* branch = branch_at(edge / 2))
      places.insert(places.end(), {branch->address, edge % 2 == 1 ? branch->target : branch->next});
  }
  return breakpoints_at(std::move(places));
}

Edges CodeMap::edges_between(const Patches& reached) const {
  std::vector<Address> places;
  for (const Patch& patch : reached) {
    if (patch.reached) places.push_back(patch.address);
  }
  Edges edges;
  for (const Address place : places) {
    const Branch* branch = branch_at(place);
    if (branch == nullptr) continue;
    if (std::ranges::binary_search(places, branch->next)) edges.push_back(2 * place);
    if (std::ranges::binary_search(places, branch->target)) edges.push_back(2 * place + 1);
  }
  return edges;
}

Patches CodeMap::blocking(std::span<const Edge> edges) const {
  std::map<Address, bool> blocks_jump;
  for (const Edge edge : edges) blocks_jump.try_emplace(edge / 2, edge % 2 == 1);

  Patches patches;
  for (const auto& [address, is_jump] : blocks_jump) {
    const Branch* branch = branch_at(address);
    if (branch == nullptr) continue;
    const bool is_short = branch->next - address == kShortLength;
    if (is_jump) {
      // A jump by no distance.
      for (Address at = address + (is_short ? 1 : 2); at < branch->next; ++at)
        patches.push_back({at, 0});
    } else if (is_short) {
      patches.push_back({address, kShortJump});
    } else {
      patches.insert(patches.end(), {{address, kNoOperation}, {address + 1, kNearJump}});
    }
  }
  return patches;
}

std::string CodeMap::describe(Edge edge) const {
  const Module& module = (edge / 2 & kInExtension) != 0 ? modules_.back() : modules_.front();
  const Address address = edge / 2 & ~kInExtension;
  std::string place = fmt::format("{}+{:#x}", module.name, address);
  const ElfFile::Function* function = module.symbols.function_at(address);
  if (function == nullptr) return place;
  // GCC's copies of a function are named like "name.isra.0".
  const std::string& name = function->name;
  return fmt::format("{} ({})", name.substr(0, name.find('.')), place);
}

}  // namespace offtrace::diff::php
