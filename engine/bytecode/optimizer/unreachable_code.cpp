// Removes the instructions that nothing reaches, and the Nops, and closes the gaps.
#include <algorithm>

#include "engine/bytecode/flow.h"
#include "engine/bytecode/optimizer/passes.h"

namespace offtrace::bytecode {
namespace {

std::vector<bool> find_reachable(const Function& function) {
  std::vector<bool> reached(function.code.size());
  std::vector<Offset> pending;
  const auto reach = [&](Offset offset) {
    if (!reached[offset]) pending.push_back(offset);
    reached[offset] = true;
  };
  for (reach(0); !pending.empty();) {
    const Offset offset = pending.back();
    pending.pop_back();
    for_each_successor(function, offset, reach);
    if (const auto handler = handler_for(function, offset)) reach(handler->offset);
  }
  return reached;
}

}  // namespace

bool remove_unreachable_code(const PassInput& input) {
  Function& function = input.function;
  std::vector<Instruction>& code = function.code;
  const std::vector<bool> reached = find_reachable(function);
  const auto stays = [&](Offset offset) {
    return reached[offset] && code[offset].opcode != Opcode::Nop;
  };

  // A removed instruction's offset becomes that of the next one that stays.
  std::vector<Offset> moved_to(code.size() + 1);
  for (Offset offset = 0; offset < code.size(); ++offset) {
    moved_to[offset + 1] = moved_to[offset] + (stays(offset) ? 1 : 0);
  }
  if (moved_to.back() == code.size()) return false;

  for (Offset offset = 0; offset < code.size(); ++offset) {
    if (!stays(offset)) continue;
    Instruction& moved = code[moved_to[offset]] = code[offset];
    moved.jump = static_cast<std::int32_t>(moved_to[offset + moved.jump] - moved_to[offset]);
  }
  code.resize(moved_to.back());
  for (Region& region : function.regions) {
    for (Offset* bound : {&region.start, &region.catches, &region.finally, &region.end}) {
      *bound = moved_to[*bound];
    }
  }
  return true;
}

}  // namespace offtrace::bytecode
