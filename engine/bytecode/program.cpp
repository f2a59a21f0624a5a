#include "engine/bytecode/program.h"

#include <algorithm>

namespace offtrace::bytecode {

void Function::add_region(const Region& region) {
  for (auto inner = regions.rbegin(); inner != regions.rend() && inner->start >= region.start;
       ++inner)
    inner->outer = std::min(inner->outer, regions.size());
  regions.push_back(region);
}

// Regions nest, so any that contains the offset is the first to end after it, or is around that.
const Region* Function::region_at(Offset offset) const {
  const auto first = std::ranges::upper_bound(regions, offset, {}, &Region::end);
  const Region* region = first != regions.end() ? &*first : nullptr;
  while (region != nullptr && !region->contains(offset)) region = region_around(*region);
  return region;
}

}  // namespace offtrace::bytecode
