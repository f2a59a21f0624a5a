// Records a trace: runs the program one instruction at a time, noting the path and the types.
#pragma once

#include <vector>

#include "engine/interp/machine.h"
#include "engine/jit/compilation.h"
#include "engine/jit/ir/ir.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit {

// What a slot or a cell held. Pointers in here are only ever compared, since the value may be gone.
struct Seen {
  Type slot = Type::Undefined;  // what was there
  Type held = Type::Undefined;  // past an address, if the instruction follows one
  Type type = Type::Undefined;  // and past a reference; the rest describes this value
  bool is_constrained = false;  // the reference has a declared type
  bool is_packed = false;
  bool has_room = false;  // for one more element
  bool is_shared = false;
  std::uint64_t bits = 0;
  std::uint64_t size = 0;  // of a string or an array
  const runtime::Class* cls = nullptr;

  bool is(Type other) const { return type == other; }
  bool is_defined() const { return type != Type::Undefined; }
  std::int64_t as_int() const { return static_cast<std::int64_t>(bits); }
  // A copy of the value, or Undefined if it was counted.
  runtime::Value scalar() const {
    return runtime::is_counted(type) ? runtime::Value() : runtime::Value::adopt(type, bits);
  }
};

// One instruction as it ran.
struct Step {
  const bytecode::Instruction* pc = nullptr;
  const bytecode::Instruction* next = nullptr;
  const bytecode::Function* next_function = nullptr;
  Seen a;
  Seen b;
  Seen c;
  Seen result;
  bool is_pure = false;  // see Machine::compute_purely

  // The element, property or header slot that it reached through its operands, if that existed.
  bool has_target = false;
  Seen target;
  const runtime::Property* property = nullptr;
  const runtime::Callable* callee = nullptr;
  std::array<Seen, 2> arguments;  // the first of a call

  bool jumped() const { return next != pc + 1; }
};

struct Recording {
  enum class End : std::uint8_t {
    Loop,      // back at its own start
    Link,      // at another anchor
    Exit,      // at something that only the interpreter can do
    LeftLoop,  // it began on a loop's last iteration: try another
  };

  std::vector<Step> steps;
  End end = End::Exit;
  const bytecode::Instruction* link = nullptr;  // the marker of the anchor
  runtime::Value thrown;                        // what the instruction after the steps threw
};

// Records from the cursor. `frames` are those that the trace starts inside of, and `root` is its
// anchor, unless it is a side trace. The program really runs, whatever becomes of the recording.
Recording record(interp::Machine& machine, const Compilation& compilation,
                 std::vector<InlinedFrame> frames, const Anchor* root);

// Whether operand a may be the address of a place, which the instruction follows.
bool follows_address(const bytecode::Instruction& instruction);

}  // namespace offtrace::jit
