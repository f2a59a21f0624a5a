// What every part of the JIT shares during one run: its settings, faults, fuel and coverage.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "engine/bytecode/slot_table.h"
#include "engine/jit/abort.h"
#include "engine/jit/ir/ir.h"
#include "engine/jit/settings.h"
#include "engine/runtime/fault_set.h"

namespace offtrace::jit {

using runtime::Fault;

// The optimizations that burn fuel, each with the setting that switches it off. The narrowest come
// first: a bug that needs several is put down to the earliest, since nearly all need peeling too.
// clang-format off
#define OFFTRACE_PASSES(X)    \
  X(Lend, lend)               \
  X(Returns, returns)         \
  X(Ranges, ranges)           \
  X(DeadStores, dead_stores)  \
  X(Share, share)             \
  X(Forward, forward)         \
  X(Select, select)           \
  X(Fold, fold)               \
  X(Peel, peel)
// clang-format on

#define ROW(name, setting) name,
enum class Pass : std::uint8_t { OFFTRACE_PASSES(ROW) };
#undef ROW

struct PassSwitch {
  std::string_view name;
  int Settings::*member;
};

#define ROW(name, setting) PassSwitch{#setting, &Settings::setting},
inline constexpr std::array kPassSwitches = {OFFTRACE_PASSES(ROW)};
#undef ROW

// Kinds of things that a program can make the JIT do, for coverage-guided fuzzing.
enum class Feature : std::uint8_t {
  Translation,  // a bytecode with its operand types, inline or not
  Operation,    // an IR operation with its type, before or in the loop
  Rewrite,
  TraceShape,
  SnapshotShape,
  SnapshotEntry,
  Placement,  // where an operation finds its operands, and leaves its result
  Eviction,
  Spill,
  Move,
  ExitTaken,
};

struct Dumps {
  bool ir = false;
  bool intervals = false;
  bool assembly = false;
  bool exits = false;
  std::function<void(std::string_view)> write;

  bool any() const { return ir || intervals || assembly || exits; }
};

class Compilation {
 public:
  Settings settings;
  runtime::FaultSet faults;
  bool checkers = false;
  Dumps dumps;
  std::unordered_set<const bytecode::Instruction*> hot_branches;  // see Choice

  bool has(Fault fault) const { return faults.has(fault); }

  // Asks for one rewrite of `op` by `pass`. `rule` is a literal that tells its rewrites apart.
  bool allow(Pass pass, Op op, std::string_view rule = {});
  std::uint64_t rewrites() const { return rewrites_; }
  // "fold And (nested)", or nothing if there has been none.
  std::string last_rewrite() const;

  template <typename... Parts>
  void note(Feature feature, Parts... parts) {
    std::uint32_t hash = static_cast<std::uint32_t>(feature) + 1;
    ((hash = (hash * 0x9E3779B1U ^ hash >> 15) + static_cast<std::uint32_t>(parts)), ...);
    hash *= 0x85EBCA6BU;
    // Most notes are repeats, which are cheaper to drop here than to sort.
    if (std::exchange(last_noted_[hash >> 23], hash) != hash) features_.push_back(hash);
  }
  // Sorted, without repeats.
  std::vector<std::uint32_t> features() const;

  const bytecode::SlotTable& live_slots(const bytecode::Function& function);

 private:
  struct Rewrite {
    Pass pass;
    Op op;
    std::string_view rule;
  };

  std::uint64_t rewrites_ = 0;
  Rewrite last_rewrite_{};
  std::vector<std::uint32_t> features_;
  std::array<std::uint32_t, 512> last_noted_{};  // by the top bits
  std::unordered_map<const bytecode::Function*, bytecode::SlotTable> live_slots_;
};

}  // namespace offtrace::jit
