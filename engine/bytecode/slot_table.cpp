#include "engine/bytecode/slot_table.h"

#include <algorithm>
#include <utility>

#include "support/random.h"

namespace offtrace::bytecode {

SlotTable::SlotTable(const Function& function)
    : first_of_last_(function.slot_count - std::min(function.slot_count, span_of(0))),
      rows_(function.code.size() + 1) {
  while (span_of(height_) < first_of_last_) ++height_;
  if (height_ > 0) nodes_.emplace_back();
}

bool SlotTable::contains(Set set, Slot slot) const {
  if (slot >= first_of_last_) {
    const Slot bit = slot - first_of_last_;
    return bit < span_of(0) && (set.last >> bit & 1) != 0;
  }
  Tree tree = set.others;
  for (int height = height_; height > 0; --height) tree = nodes_[tree][branch_to(slot, height)];
  return (tree >> slot % span_of(0) & 1) != 0;
}

std::size_t SlotTable::branch_to(Slot slot, int height) {
  return slot / span_of(height - 1) % (1 << kNodeBits);
}

void SlotTable::change(Set& set, Slot slot, bool is_member) {
  if (slot >= first_of_last_) {
    set.last = with(set.last, 0, slot - first_of_last_, is_member);
  } else {
    set.others = with(set.others, height_, slot, is_member);
  }
}

SlotTable::Tree SlotTable::with(Tree tree, int height, Slot slot, bool is_member) {
  if (height == 0) {
    const Tree bit = Tree{1} << slot % span_of(0);
    return is_member ? tree | bit : tree & ~bit;
  }
  Node node = nodes_[tree];
  Tree& child = node[branch_to(slot, height)];
  const Tree changed = with(child, height - 1, slot, is_member);
  return std::exchange(child, changed) == changed ? tree : number_of(node);
}

SlotTable::Tree SlotTable::united(Tree left, Tree right, int height) {
  if (height == 0 || left == right || left == 0 || right == 0) return left | right;
  Node node = nodes_[left];
  for (std::size_t branch = 0; branch < node.size(); ++branch)
    node[branch] = united(node[branch], nodes_[right][branch], height - 1);
  if (node == nodes_[left]) return left;
  return node == nodes_[right] ? right : number_of(node);
}

SlotTable::Tree SlotTable::number_of(const Node& node) {
  if (std::ranges::all_of(node, [](Tree child) { return child == 0; })) return 0;
  if (buckets_.size() <= 2 * nodes_.size()) {
    buckets_.assign(std::bit_ceil(4 * nodes_.size()), 0);
    for (std::uint32_t number = 1; number < nodes_.size(); ++number)
      bucket_for(nodes_[number]) = number;
  }
  std::uint32_t& number = bucket_for(node);
  if (number == 0) {
    number = nodes_.size();
    nodes_.push_back(node);
  }
  return number;
}

// Where the node's number is, or else the free bucket for it. With std::unordered_map, which
// allocates for each entry, the analysis of a large function takes several times as long.
std::uint32_t& SlotTable::bucket_for(const Node& node) {
  std::uint64_t hash = 0;
  for (const Tree child : node) hash = support::scramble(hash ^ child);
  for (;; ++hash) {
    std::uint32_t& number = buckets_[hash & (buckets_.size() - 1)];
    if (number == 0 || nodes_[number] == node) return number;
  }
}

}  // namespace offtrace::bytecode
