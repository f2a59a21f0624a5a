#include "engine/diff/php/branches.h"

#ifndef OFFTRACE_WITHOUT_ZYDIS
#include <Zydis/Zydis.h>
#endif

#include "support/error.h"

namespace offtrace::diff::php {

#ifdef OFFTRACE_WITHOUT_ZYDIS

std::vector<BranchOffsets> find_branches(std::string_view /*code*/) {
  throw support::Error("this build has no decoder of machine code");
}

#else

namespace {

bool is_plain_branch(const ZydisDecodedInstruction& instruction) {
  if (instruction.meta.category != ZYDIS_CATEGORY_COND_BR) return false;
  const int family = instruction.opcode & 0xF0;
  return (instruction.length == kShortBranchLength && family == 0x70) ||
         (instruction.length == kNearBranchLength && family == 0x80);
}

}  // namespace

// Compilers for x86-64 put no data among the code, so it can be decoded from end to end.
std::vector<BranchOffsets> find_branches(std::string_view code) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  std::vector<BranchOffsets> branches;
  for (std::size_t at = 0, next = 0; at < code.size(); at = next) {
    ZydisDecodedInstruction instruction;
    const bool decoded = ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
        &decoder, nullptr, &code[at], code.size() - at, &instruction));
    next = at + (decoded ? instruction.length : 1);
    if (!decoded || !is_plain_branch(instruction)) continue;
    const std::size_t target = next + instruction.raw.imm[0].value.s;
    if (next < code.size() && target < code.size()) branches.push_back({at, next, target});
  }
  return branches;
}

#endif

}  // namespace offtrace::diff::php
