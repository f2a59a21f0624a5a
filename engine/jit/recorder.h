// Records a trace: runs the program one instruction at a time, noting the path and the types.
//
// The interpreter itself runs each instruction. The recorder looks at the operands before, and at
// the result and the next instruction after. Calls and returns are followed, which is what inlines
// them. No IR is made here, so the translator can go through one recording more than once, as it
// does to peel a loop. What a step has seen held only this once: the translator must guard all that
// it relies on.
//
// A recording ends at the first loop header that it meets. If that is its own start it is a loop,
// and otherwise it links to that header's trace, so an inner loop is never unrolled into an outer
// one. It also links where calls nest too deeply or a recursion unwinds. It exits before what only
// the interpreter can do, such as a throw, and when it grows too long.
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
  std::array<Seen, runtime::Callable::kPlainArguments> arguments;  // the first of a call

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
    Return,    // before a return to native code, such as a callback's
    Exit,      // at something that only the interpreter can do
    LeftLoop,  // it began on a loop's last iteration: try another
  };

  std::vector<Step> steps;
  End end = End::Exit;
  Step last;  // that return, which the recorder leaves to the interpreter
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
