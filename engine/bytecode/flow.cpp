#include "engine/bytecode/flow.h"

namespace offtrace::bytecode {

std::optional<Handler> handler_for(const Function& function, Offset offset) {
  for (const Region* region = function.region_at(offset); region != nullptr;
       region = function.region_around(*region)) {
    if (offset < region->catches && region->has_catch())
      return {{region->catches, region->slot + 1}};
    if (offset < region->finally && region->has_finally()) return {{region->finally, region->slot}};
  }
  return std::nullopt;
}

std::vector<bool> find_jump_targets(const Function& function) {
  std::vector<bool> targets(function.code.size() + 1);
  for (Offset offset = 0; offset < function.code.size(); ++offset) {
    const Instruction& instruction = function.code[offset];
    if (is_jump(instruction.opcode)) targets[offset + instruction.jump] = true;
  }
  for (const Region& region : function.regions) {
    if (region.has_catch()) targets[region.catches] = true;
    if (region.has_finally()) targets[region.finally] = true;
  }
  return targets;
}

}  // namespace offtrace::bytecode
