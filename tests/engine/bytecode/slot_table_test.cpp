// The shared trees of a SlotTable behave as plain sets do.
#include "engine/bytecode/slot_table.h"

#include <gtest/gtest.h>

#include <set>

#include "support/random.h"

namespace offtrace::bytecode {
namespace {

TEST(SlotTable, AgreesWithPlainSets) {
  constexpr int kRows = 6;
  support::Random random(1);
  for (const int slots : {5, 64, 65, 128, 129, 320, 321, 100'000}) {
    Function function;
    function.code.resize(kRows);
    function.slot_count = slots;
    SlotTable table(function);
    std::vector<std::set<Slot>> plain(kRows);
    for (int step = 0; step < 1'000; ++step) {
      const Offset row = random.between(0, kRows - 1);
      const Offset other = random.between(0, kRows - 1);
      Slot slot = random.between(0, slots - 1);
      if (random.percent(10)) {
        table.add_all(table[row], table[other]);
        plain[row].merge(std::set(plain[other]));
      } else if (random.percent(50)) {
        table.add(table[row], slot);
        plain[row].insert(slot);
      } else {
        if (const auto member = plain[row].lower_bound(slot); member != plain[row].end())
          slot = *member;
        table.remove(table[row], slot);
        plain[row].erase(slot);
      }
      std::vector<Slot> listed;
      table.for_each(row, [&](Slot each) { listed.push_back(each); });
      ASSERT_EQ(listed, std::vector<Slot>(plain[row].begin(), plain[row].end())) << slots;
      ASSERT_EQ(table.has(other, slot), plain[other].contains(slot)) << slots;
      ASSERT_EQ(table[row] == table[other], plain[row] == plain[other]) << slots;
    }
  }
}

}  // namespace
}  // namespace offtrace::bytecode
