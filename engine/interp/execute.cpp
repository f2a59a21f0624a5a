// The general case of every instruction, or the way to the file that has it.
#include "engine/bytecode/compiler.h"
#include "engine/bytecode/disassembler.h"
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {

using bytecode::kContextSlot;

namespace {

// For the argument that `test` names, or, if that is a spread one, for any from there on.
bool wants_reference(const Callable& callee, const Instruction& test) {
  const bool is_spread = (test.variant & bytecode::kSpreadsLast) != 0;
  for (std::size_t index = test.extra + 1; is_spread && index < callee.parameters.size(); ++index) {
    if (callee.takes_reference(index)) return true;
  }
  return callee.takes_reference(test.extra);
}

}  // namespace

// A temporary comes out as it is, which may be a reference.
Value Machine::take(Operand operand) {
  if (!operand.present()) return {};
  Value& value = slot(operand);
  if (options_.checkers && !value.is_defined() && !operand.is(Operand::Kind::Variable)) {
    runtime::fail_check(fmt::format("{} reads the undefined slot {}",
                                    info_of(cursor.pc->opcode).name,
                                    slot_name(function_of(cursor.frame), operand.index())));
  }
  if (operand.is(Operand::Kind::Temporary)) return std::move(value);
  if (value.is_defined()) return value.deref();
  warn_undefined(operand);
  return Value::null();
}

Value Machine::read(Operand operand) {
  Value value = take(operand);
  if (value.is(Type::Reference)) return value.deref();
  return value;
}

void Machine::give(const Instruction& instruction, Value value) {
  if (instruction.result.present()) slot(instruction.result).initialize(std::move(value));
}

bool Machine::execute(const Instruction& instruction) {
  const Operand a = instruction.a;
  switch (instruction.opcode) {
    case Opcode::JumpIfTrue: return to_bool(*this, read(a));
    case Opcode::JumpIfFalse: return !to_bool(*this, read(a));
    case Opcode::JumpIfSet: return read(a).is_set();
    case Opcode::JumpIfGiven: return instruction.extra < argument_count_of(cursor.frame);
    case Opcode::JumpIfStaticReady: return static_variable(instruction.extra).is_defined();
    case Opcode::JumpIfByReference:
      return wants_reference(callable_in(slot(instruction.b)), instruction);
    case Opcode::NextValue: return !next_value(instruction);
    case Opcode::EnterFinally: give(instruction, Value::address(&instruction)); return true;

    case Opcode::Nop: break;
    case Opcode::Free: take(a); break;
    case Opcode::Echo: {
      Value value = read(a);
      const auto convert = [&] { value = to_string(*this, value); };
      value.is(Type::Array) || value.is(Type::Float) ? without_throwing(convert) : convert();
      write(value.text());
      break;
    }
    case Opcode::Exit: exit(read(a));
    case Opcode::Bind:
      if (is_bindable(instruction.b)) {
        place(a) = take(instruction.b);
      } else {
        assign(place(a), take(instruction.b));
      }
      break;
    case Opcode::Unset: slot(a).clear(); break;
    case Opcode::DefineConstant: define_constant(slot(a).text(), read(instruction.b)); break;
    case Opcode::AddElement: add_element(instruction); break;
    case Opcode::FillElement: {
      Value value = take(instruction.c);
      slot(a).as_array()->value_at(instruction.extra) = std::move(value);
      break;
    }
    case Opcode::AddElements: add_elements(instruction); break;
    case Opcode::UnsetElement: unset_element(instruction); break;
    case Opcode::BindProperty: bind_property(instruction); break;
    case Opcode::UnsetProperty: unset_property(instruction); break;
    case Opcode::ReleasePlace: release_place(); break;
    case Opcode::DeclareFunction: {
      const Function& function = program_.functions[instruction.extra];
      bytecode::check_new_function(program_, function, functions_);
      functions_[function.name] = &function;
      break;
    }
    case Opcode::Capture: capture(instruction); break;
    case Opcode::LoadCaptured:
      slot(a) = cursor.frame[bytecode::kCalleeSlot].as_object()->slots()[instruction.extra];
      break;
    case Opcode::PrepareFunction:
    case Opcode::PrepareMethod:
    case Opcode::PrepareStatic:
    case Opcode::PrepareCallable:
    case Opcode::PrepareConstructor: prepare_call(instruction); break;
    case Opcode::CheckArgument: check_argument(instruction.extra); break;
    case Opcode::StartIteration: start_iteration(instruction); break;
    case Opcode::UnmatchedCase: {
      const Value subject = read(a);
      const bool is_scalar = subject.type() <= Type::String;
      raise("UnhandledMatchError",
            "Unhandled match case " +
                (is_scalar ? brief(subject) : "of type " + std::string(type_name(subject))));
    }
    case Opcode::DiscardFinally: discard_pending_return(take(a)); break;
    case Opcode::EndSilence: end_silence(take(a)); break;
    default: give(instruction, compute(instruction)); break;
  }
  return false;
}

// The instructions that have a result.
Value Machine::compute(const Instruction& instruction) {
  const Operand a = instruction.a;
  const Operand b = instruction.b;
  if (is_operator(instruction.opcode)) {
    Value left = read(a);
    // Named, so that with any compiler it is freed after the left one, as in PHP.
    const Value right = read(b);
    return evaluate(*this, instruction.opcode, std::move(left), right);
  }
  switch (instruction.opcode) {
    case Opcode::Copy: return take(a);
    case Opcode::Peek: return slot(a).is_defined() ? read(a) : Value::null();
    case Opcode::Assign: return assign_variable(instruction);
    case Opcode::Update: return update_variable(instruction);
    case Opcode::Reference: return Value::share(&place(a).make_reference());
    case Opcode::GlobalVariable:
      return Value::share(&stack_.begin()[instruction.extra].make_reference());
    case Opcode::StaticVariable: {
      Value initial = read(a);
      Value& variable = static_variable(instruction.extra);
      if (!variable.is_defined()) variable = std::move(initial);
      return Value::share(&variable.make_reference());
    }
    case Opcode::ReadConstant: return read_constant(instruction);

    case Opcode::NewArray:
      return a.present() ? slot(a).as_array()->copy()
                         : Value::adopt(Array::make(instruction.extra));
    case Opcode::ReadElement: return read_element(instruction);
    case Opcode::ElementPlace: return element_place(instruction);
    case Opcode::AssignElement: return assign_element(instruction);
    case Opcode::UpdateElement: return update_element(instruction);
    case Opcode::ReadProperty: return read_property(instruction);
    case Opcode::PropertyPlace: return property_place(instruction);
    case Opcode::AssignProperty: return assign_property(instruction);
    case Opcode::UpdateProperty: return update_property(instruction);
    case Opcode::ReadStatic:
    case Opcode::StaticPlace:
    case Opcode::AssignStatic:
    case Opcode::UpdateStatic:
    case Opcode::BindStatic:
    case Opcode::UnsetStatic: return static_operation(instruction);

    case Opcode::DeclareClass:
      return Value::address(&classes_.declare(program_.classes[instruction.extra]));
    case Opcode::FindClass: return Value::address(resolve_class(instruction));
    case Opcode::ClassName: {
      const Value value = read(a);
      if (value.is(Type::Address)) return Value::string(value.as_address<const Class>()->name);
      if (value.is(Type::Object)) return Value::string(value.as_object()->cls->name);
      type_error("Cannot use \"::class\" on {}", value_name(value));
    }
    case Opcode::ClassConstant: {
      const Class* cls = take(a).as_address<const Class>();
      if (instruction.cache.key != cls) {
        if (cls->kind == Class::Kind::Trait) {
          error("Cannot access trait constant {}::{} directly", cls->name, slot(b).text());
        }
        if (instruction.variant != 0 && !cls->constants.contains(slot(b).text())) {
          const bool is_self = static_cast<bytecode::ClassSource>(instruction.variant) ==
                               bytecode::ClassSource::Self;
          error("Undefined constant {}::{}", is_self ? "self" : "parent", slot(b).text());
        }
        instruction.cache = {cls, &classes_.constant(*cls, slot(b).text(), scope())};
      }
      return *static_cast<const Value*>(instruction.cache.value);
    }
    case Opcode::InstanceOf: {
      const Value value = read(a);
      const Class* cls = take(b).as_address<const Class>();
      return Value::boolean(value.is(Type::Object) && cls != nullptr &&
                            value.as_object()->cls->is_a(*cls));
    }
    case Opcode::New: return instantiate(*take(a).as_address<const Class>());
    case Opcode::Clone: return clone(read(a));
    case Opcode::This:
      if (cursor.frame[kContextSlot].is(Type::Object)) return cursor.frame[kContextSlot];
      if (instruction.fetch() == Fetch::Isset || instruction.fetch() == Fetch::Empty) {
        return Value::null();
      }
      error("Using $this when not in object context");
    case Opcode::MakeClosure:
      if (instruction.cache.value == nullptr) {
        instruction.cache.value =
            &classes_.in_scope(program_.functions[instruction.extra], scope());
      }
      return make_closure(*static_cast<const Function*>(instruction.cache.value),
                          cursor.frame[kContextSlot]);

    case Opcode::SendVariable:
    case Opcode::SendValue:
    case Opcode::SendResult: return send(instruction);
    case Opcode::Call: return call_builtin(instruction);
    case Opcode::CheckResult: return check_result(instruction);
    case Opcode::CurrentKey: return current_key(instruction);
    case Opcode::BeginSilence:
      return Value::integer(
          std::exchange(error_reporting, error_reporting & runtime::kFatalLevels));
    default:
      runtime::fail_check(fmt::format("{} has no general case", info_of(instruction.opcode).name));
  }
}

// A level that the silenced code set for itself stays.
void Machine::end_silence(const Value& saved_level) {
  const bool is_still_silent = (error_reporting & ~runtime::kFatalLevels) == 0;
  if (is_still_silent && (saved_level.as_int() & ~runtime::kFatalLevels) != 0) {
    error_reporting = saved_level.as_int();
  }
}

Value& Machine::static_variable(std::uint32_t index) {
  const Function& function = function_of(cursor.frame);
  if (!function.is_closure) return function.static_values[index];
  const Object& closure = *cursor.frame[bytecode::kCalleeSlot].as_object();
  return closure.slots()[runtime::kClosureVariables + function.captures.size() + index];
}

void Machine::exit(const Value& status) {
  if (status.is(Type::String)) {
    write(status.text());
  } else if (!status.is(Type::Int)) {
    runtime::refuse("exit with something other than an int or a string");
  }
  const int code = status.is(Type::Int) ? static_cast<int>(status.as_int() & 255) : 0;
  throw runtime::Stop{.reason = runtime::Stop::Reason::Exit, .exit_code = code};
}

}  // namespace offtrace::interp
