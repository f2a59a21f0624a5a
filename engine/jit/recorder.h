// Records a trace: runs the program one instruction at a time, noting the path and the types.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/interp/machine.h"
#include "engine/jit/choice.h"
#include "engine/jit/compilation.h"
#include "engine/jit/ir/ir.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit {

// One instruction as it ran.
struct Step {
  const bytecode::Instruction* pc = nullptr;
  const bytecode::Instruction* next = nullptr;
  const bytecode::Function* next_function = nullptr;
  Seen a;
  Seen b;
  Seen c;
  Seen result;
  bool is_pure = false;  // see Machine::operate_purely

  // The element, property or header slot that it reached through its operands, if that existed.
  bool has_target = false;
  Seen target;
  const runtime::Property* property = nullptr;
  const runtime::Callable* callee = nullptr;
  std::array<Seen, 3> arguments;  // the first of a call

  // Of an element in a hash table.
  bool is_in_run = false;
  std::optional<runtime::Array::Position> position;  // if it is likely to be there again

  std::unique_ptr<Choice> choice;  // of a branch that the step covers to where its arms meet
  bool is_short_branch = false;    // it would be a choice, but is not hot yet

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
Recording record(interp::Machine& machine, Compilation& compilation,
                 std::vector<InlinedFrame> frames, const Anchor* root);

// Whether operand a may be the address of a place, which the instruction follows.
bool follows_address(const bytecode::Instruction& instruction);

}  // namespace offtrace::jit
