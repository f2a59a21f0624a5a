// A set of slots for each instruction of a function, as the data-flow analyses keep them.
//
// A row of bits for each instruction would grow with the square of a function's length. So a set
// has bits only for the frame's last 64 slots. That is all of a usual frame, and in a large one it
// is the temporaries, which change most often.
//
// The other slots are in a tree, whose leaves are words with a bit for each of 64 slots. The sets
// of neighbouring instructions differ in a few slots, and share the rest of their trees. Nodes
// never change and equal ones are kept once, so two trees are equal just if their roots are, and a
// union skips whatever its operands share.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/bytecode/program.h"

namespace offtrace::bytecode {

class SlotTable {
  // A leaf's bits or a node's number. 0 is the empty tree of any height.
  using Tree = std::uint64_t;

 public:
  // It starts empty, and means something only to the table that fills it.
  struct Set {
    std::uint64_t last = 0;
    Tree others = 0;
    friend bool operator==(Set, Set) = default;
  };

  explicit SlotTable(const Function& function);

  Set& operator[](Offset offset) { return rows_[offset]; }
  bool has(Offset offset, Slot slot) const { return contains(rows_[offset], slot); }
  // Calls visit(slot) in ascending order.
  template <typename Visit>
  void for_each(Offset offset, const Visit& visit) const {
    visit_tree(rows_[offset].others, height_, 0, visit);
    visit_tree(rows_[offset].last, 0, first_of_last_, visit);
  }

  bool contains(Set set, Slot slot) const;
  void add(Set& set, Slot slot) { change(set, slot, true); }
  void remove(Set& set, Slot slot) { change(set, slot, false); }
  void add_all(Set& set, Set more) {
    set = {set.last | more.last, united(set.others, more.others, height_)};
  }

 private:
  // How many bits of a slot's number choose its place in a leaf, and its branch in a node.
  static constexpr int kLeafBits = 6;
  static constexpr int kNodeBits = 2;
  using Node = std::array<Tree, 1 << kNodeBits>;

  // How many slots a tree has room for. A leaf's height is 0.
  static Slot span_of(int height) { return Slot{1} << (kLeafBits + kNodeBits * height); }
  static std::size_t branch_to(Slot slot, int height);

  void change(Set& set, Slot slot, bool is_member);
  Tree with(Tree tree, int height, Slot slot, bool is_member);
  Tree united(Tree left, Tree right, int height);
  Tree number_of(const Node& node);
  std::uint32_t& bucket_for(const Node& node);

  template <typename Visit>
  void visit_tree(Tree tree, int height, Slot first, const Visit& visit) const {
    if (height == 0) {
      for (; tree != 0; tree &= tree - 1) visit(first + std::countr_zero(tree));
    } else if (tree != 0) {
      for (const Tree child : nodes_[tree]) {
        visit_tree(child, height - 1, first, visit);
        first += span_of(height - 1);
      }
    }
  }

  Slot first_of_last_;
  int height_ = 0;
  std::vector<Set> rows_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> buckets_;  // a hash table of the nodes' numbers, with 0 for none
};

}  // namespace offtrace::bytecode
