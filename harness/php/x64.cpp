// Finds and patches the conditional branches in x86-64 machine code.
#include <Zydis/Zydis.h>
#include <elf.h>

#include "harness/php/processor.h"

namespace offtrace::harness::php {
namespace {

// `jcc rel8` is 7x and one byte of distance. `jcc rel32` is 0F 8x and four.
constexpr std::size_t kShortBranchLength = 2;
constexpr std::size_t kNearBranchLength = 6;

constexpr std::uint8_t kShortJump = 0xEB;
constexpr std::uint8_t kNearJump = 0xE9;
constexpr std::uint8_t kNoOperation = 0x90;

bool is_plain_branch(const ZydisDecodedInstruction& instruction) {
  if (instruction.meta.category != ZYDIS_CATEGORY_COND_BR) return false;
  const int family = instruction.opcode & 0xF0;
  return (instruction.length == kShortBranchLength && family == 0x70) ||
         (instruction.length == kNearBranchLength && family == 0x80);
}

bool is_short(const Branch& branch) {
  return branch.next - branch.address == kShortBranchLength;
}

}  // namespace

std::uint16_t elf_machine() {
  return EM_X86_64;
}

// Compilers for x86-64 put no data among the code, so it can be decoded from end to end.
std::vector<Branch> find_branches(std::string_view code, protocol::Address start) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  const auto address_of = [&](std::size_t offset) {
    return start + static_cast<protocol::Address>(offset);
  };
  std::vector<Branch> branches;
  for (std::size_t at = 0, next = 0; at < code.size(); at = next) {
    ZydisDecodedInstruction instruction;
    const bool decoded = ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
        &decoder, nullptr, &code[at], code.size() - at, &instruction));
    next = at + (decoded ? instruction.length : 1);
    if (!decoded || !is_plain_branch(instruction)) continue;
    const std::size_t target = next + instruction.raw.imm[0].value.s;
    if (next < code.size() && target < code.size())
      branches.push_back({address_of(at), address_of(next), address_of(target)});
  }
  return branches;
}

void add_breakpoint(protocol::Address address, Patches& patches) {
  patches.push_back({address, protocol::kBreakpoint});
}

// It becomes a jump by no distance.
void make_never_jump(const Branch& branch, Patches& patches) {
  for (auto at = branch.address + (is_short(branch) ? 1 : 2); at < branch.next; ++at)
    patches.push_back({at, 0});
}

void make_always_jump(const Branch& branch, Patches& patches) {
  if (is_short(branch)) return patches.push_back({branch.address, kShortJump});
  patches.insert(patches.end(), {{branch.address, kNoOperation}, {branch.address + 1, kNearJump}});
}

}  // namespace offtrace::harness::php
