// The IR of a trace: typed SSA in one straight line, with guards where the program could go
// another way. A loop is a peeled first iteration, a Loop marker, its Phis, and a second iteration.
//
// Instructions are never moved. Hoisting is what sharing amounts to once the loop is peeled.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/bytecode/program.h"

namespace offtrace::jit {

using runtime::Type;

// Names an instruction, and the value that it defines.
enum class Ref : std::uint32_t { None = 0 };
constexpr std::uint32_t index_of(Ref ref) {
  return static_cast<std::uint32_t>(ref);
}

// The parts of the heap that loads and stores tell apart. A cell is a Value. Its type tag counts
// separately from its payload, and a payload that is counted from one that is not. Frame slots are
// in none of these, since the translator tracks them.
enum Memory : std::uint16_t {
  kNoMemory = 0,
  kElements = 1,
  kProperties = 2,
  kLoneCells = 4,  // behind references, and static properties
  kCells = kElements | kProperties | kLoneCells,
  kTags = kCells << 3,
  kPointers = kCells << 6,
  kShapes = 512,   // the sizes, keys and storage of arrays, and the bytes of strings
  kCounts = 1024,  // reference counts
  kAllMemory = 2047,
};
constexpr Memory tags_of(Memory cells) {
  return static_cast<Memory>((cells & kCells) << 3);
}
constexpr Memory payloads_of(Memory cells, Type type) {
  return static_cast<Memory>((cells & kCells) << (is_counted(type) ? 6 : 0));
}
constexpr Memory all_of(Memory cells) {
  return static_cast<Memory>(cells | tags_of(cells) | payloads_of(cells, Type::String));
}
constexpr Memory operator|(Memory left, Memory right) {
  return static_cast<Memory>(static_cast<int>(left) | static_cast<int>(right));
}

enum OpTrait : std::uint8_t {
  kValue = 1,   // defines a value
  kGuard = 2,   // can leave by its snapshot
  kEffect = 4,  // stays even if nothing uses it
  kShared = 8,  // a repeat can use the first one, unless memory that it reads has changed
  kCommutes = 16,
  kPure = kValue | kShared,
  kCheck = kGuard | kEffect | kShared,
};

// The order matters: the builder and the verifier test for runs of rows, such as Add to Maximum.
// "cell" is the Value at a + immediate. Without an a, it is in the frame.
// clang-format off
#define OFFTRACE_IR_OPS(X)                                                                         \
  X(Start, kEffect)                                                                                \
  X(Constant, kPure)                     /* the bits in immediate; never in a register */          \
  X(Inherited, kValue)                   /* entry `immediate` of the parent's snapshot */          \
  X(Loop, kEffect)                                                                                 \
  X(Phi, kValue)                         /* a on the way in, b on the way round */                 \
                                                                                                   \
  X(Add, kPure | kCommutes) X(Subtract, kPure) X(Multiply, kPure | kCommutes) /* cannot overflow */ \
  X(AddChecked, kValue | kCheck | kCommutes) X(SubtractChecked, kValue | kCheck)                   \
  X(MultiplyChecked, kValue | kCheck | kCommutes) /* stay even if unused: their type is relied on */ \
  X(Quotient, kPure) X(Remainder, kPure) /* b is neither 0 nor -1 */                               \
  X(And, kPure | kCommutes) X(Or, kPure | kCommutes) X(Xor, kPure | kCommutes)                     \
  X(ShiftLeft, kPure) X(ShiftRight, kPure) /* b is from 0 to 63 */                                 \
  X(Minimum, kPure | kCommutes) X(Maximum, kPure | kCommutes)                                      \
  X(FloatAdd, kPure) X(FloatSubtract, kPure) X(FloatMultiply, kPure) X(FloatDivide, kPure)         \
  X(FloatAbsolute, kPure) X(SquareRoot, kPure)                                                     \
  X(BoolToInt, kPure) X(IntToFloat, kPure)                                                         \
  X(FloatToInt, kValue | kCheck)         /* leaves unless it fits */                              \
  X(Compare, kPure)                      /* a condition b */                                       \
  X(Guard, kCheck)                       /* leaves unless (a condition b) is as expected */        \
  X(Branch, kGuard | kEffect)            /* the same, for a branch of the program's own */         \
  X(Select, kPure)                       /* c if it is as expected, and else d */                  \
                                                                                                   \
  X(CheckType, kCheck)                   /* the cell has `type` */                                 \
  X(CheckUncounted, kCheck)                                                                        \
  X(Load, kPure)                         /* the cell's payload, or any other 64 bits */            \
  X(Load32, kPure) X(LoadByte, kPure)                                                              \
  X(Store, kEffect)                      /* cell = b */                                            \
  X(StorePayload, kEffect)               /* the same, where the type stays */                      \
  X(Store32, kEffect)                    /* the low half of b, where there is no cell */           \
  X(AddressOf, kPure)                    /* of the cell */                                         \
  X(Offset, kPure)                       /* a + (b << immediate) */                                \
  X(Retain, kEffect) X(Release, kEffect) /* one count of a */                                      \
  X(ReleaseCell, kEffect)                /* whatever it holds, leaving nothing counted */          \
                                                                                                   \
  X(Query, kPure)                        /* helper `immediate` (a, b), which changes nothing */    \
  X(Call, kValue | kGuard | kEffect)     /* helper `immediate` (a, b, c); leaves if it gives 0 */  \
  X(ChargeSteps, kGuard | kEffect)                                                                 \
  X(CheckStack, kCheck)                  /* slots up to `immediate` are within the stack */        \
                                                                                                   \
  X(LoopBack, kEffect)                   /* the three ways that a trace ends */                    \
  X(Link, kEffect)                       /* to anchor a, for the frame at slot `immediate` */      \
  X(Exit, kGuard | kEffect)
// clang-format on

#define ROW(name, traits) name,
enum class Op : std::uint8_t { OFFTRACE_IR_OPS(ROW) };
#undef ROW

struct OpInfo {
  std::string_view name;
  int traits;
};
#define ROW(name, traits) OpInfo{#name, traits},
inline constexpr std::array kOps = {OFFTRACE_IR_OPS(ROW)};
#undef ROW

constexpr const OpInfo& info_of(Op op) {
  return kOps[static_cast<std::size_t>(op)];
}

// Of ints, pointers or floats. Any comparison with NAN is false, but for NotEqual.
enum class Condition : std::uint8_t { Equal, NotEqual, Less, LessOrEqual, Below /* unsigned */ };
constexpr bool is_equality(Condition condition) {
  return condition == Condition::Equal || condition == Condition::NotEqual;
}

struct Ir {
  Op op = Op::Start;
  Type type = Type::Undefined;  // of its value; Address for a pointer that is not a PHP value
  Ref a = Ref::None;
  Ref b = Ref::None;
  Ref c = Ref::None;
  Ref d = Ref::None;
  std::int64_t immediate = 0;
  Condition condition = Condition::Equal;
  bool expected = true;
  Memory reads = kNoMemory;
  Memory writes = kNoMemory;

  Ref previous = Ref::None;    // with the same operation
  std::uint32_t snapshot = 0;  // of a guard
  bool was_shared = false;     // a later computation uses this one
  bool is_dead = false;

  bool has(OpTrait trait) const { return (info_of(op).traits & trait) != 0; }
  bool is_constant() const { return op == Op::Constant; }
  bool is_call() const { return op == Op::Query || op == Op::Call; }
  bool is_store() const { return op == Op::Store || op == Op::StorePayload; }
};

// A frame that the trace is in. Slots are numbered from the frame that its root trace began in.
struct InlinedFrame {
  int base = 0;
  const bytecode::Function* function = nullptr;
  const bytecode::Instruction* pc = nullptr;  // where it goes on, or the Call that it is waiting in
};

// How to hand the program back to the interpreter: where it stands, and the slots whose values are
// not in memory. Those slots hold nothing counted; a value that is written there gains a count.
struct Snapshot {
  struct Entry {
    int slot;
    Ref value;
  };

  std::vector<InlinedFrame> frames;  // the running one last
  std::vector<Entry> entries;
  std::uint32_t steps = 0;  // taken, but not yet charged
  bool is_failure = false;  // a helper threw: the exit cannot be resumed from, or grow
  const bytecode::Instruction* short_branch = nullptr;  // that it leaves by, if that is a Choice
};

inline constexpr std::size_t kUsualTraceSize = 64;

struct Trace {
  std::vector<Ir> code = {Ir()};
  std::vector<Snapshot> snapshots;
  Ref loop = Ref::None;
  Ref review = Ref::None;  // the guard by which a side trace leaves when it has run often enough

  Ir& operator[](Ref ref) { return code[index_of(ref)]; }
  const Ir& operator[](Ref ref) const { return code[index_of(ref)]; }
  bool is_in_loop(Ref ref) const { return loop != Ref::None && ref > loop; }

  // Calls visit(ref, instruction) for each instruction that is not dead.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t index = 0; index < code.size(); ++index) {
      if (!code[index].is_dead) visit(Ref{index}, code[index]);
    }
  }
};

template <typename Visit>
void for_each_operand(const Ir& instruction, Visit visit) {
  for (const Ref operand : {instruction.a, instruction.b, instruction.c, instruction.d}) {
    if (operand != Ref::None) visit(operand);
  }
}

}  // namespace offtrace::jit
