// Evaluates operators at compile time with the interpreter's own code, so the two cannot differ.
#include "engine/bytecode/optimizer/passes.h"
#include "engine/runtime/pure_context.h"

namespace offtrace::bytecode {

using runtime::Value;

Value fold(Opcode opcode, const Value& left, const Value& right) {
  if (opcode == Opcode::CastObject) return {};  // each run of it makes another object
  try {
    runtime::PureContext context;  // with no steps to spend
    return evaluate(context, opcode, left, right);
  } catch (const runtime::Stop&) {
    return {};
  }
}

}  // namespace offtrace::bytecode
