#include "engine/bytecode/instruction.h"

#include "engine/runtime/comparison.h"
#include "engine/runtime/conversions.h"

namespace offtrace::bytecode {

using runtime::Value;

Value evaluate(runtime::Context& context, Opcode opcode, Value left, const Value& right) {
  switch (opcode) {
    case Opcode::Equal: return Value::boolean(compare(context, left, right) == 0);
    case Opcode::NotEqual: return Value::boolean(compare(context, left, right) != 0);
    case Opcode::Identical: return Value::boolean(identical(context, left, right));
    case Opcode::NotIdentical: return Value::boolean(!identical(context, left, right));
    case Opcode::Less: return Value::boolean(compare(context, left, right) < 0);
    case Opcode::LessOrEqual: return Value::boolean(compare(context, left, right) <= 0);
    case Opcode::Spaceship: return Value::integer(compare(context, left, right));
    case Opcode::Not: return Value::boolean(!to_bool(context, left));
    case Opcode::BitNot: return bit_not(context, left);
    case Opcode::CastBool: return Value::boolean(to_bool(context, left));
    case Opcode::CastInt: return Value::integer(to_int(context, left));
    case Opcode::CastFloat: return Value::number(to_float(context, left));
    case Opcode::CastString: return to_string(context, left);
    case Opcode::CastArray: return to_array(context, left);
    case Opcode::CastObject: return to_object(context, left);
    default: return operate(context, operation_of(opcode), std::move(left), right);
  }
}

}  // namespace offtrace::bytecode
