// Throwing an exception, and unwinding the stack to its handler.
#include "engine/bytecode/disassembler.h"
#include "engine/interp/machine.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {
namespace {

Value& previous_of(const Value& exception) {
  return exception.as_object()->slots()[runtime::kThrowablePrevious].deref();
}

// Puts `earlier` at the end of the chain of `exception`, unless that would make a cycle.
void chain(const Value& exception, const Value& earlier) {
  const Value* last = &exception;
  while (true) {
    for (const Value* link = &earlier; link->is(Type::Object); link = &previous_of(*link)) {
      if (link->bits() == last->bits()) return;
    }
    if (!previous_of(*last).is(Type::Object)) break;
    last = &previous_of(*last);
  }
  previous_of(*last) = earlier;
}

}  // namespace

Value Machine::make_throwable(std::string_view class_name, const std::string& message) {
  Value exception = instantiate(*find_class(class_name));
  exception.as_object()->slots()[runtime::kThrowableMessage] = Value::string(message);
  return exception;
}

void Machine::raise(std::string_view class_name, const std::string& message) {
  throw runtime::Thrown{make_throwable(class_name, message)};
}

Value Machine::check_throwable(Value value) {
  if (!value.is(Type::Object)) error("Can only throw objects");
  if (!value.as_object()->cls->is_throwable) {
    error("Cannot throw objects that do not implement Throwable");
  }
  return value;
}

// Moves the cursor to the handler. If native code comes first, throws on to it.
void Machine::unwind(Value exception) {
  release_place();
  while (!is_php_code(cursor) || !find_handler(exception)) {
    Value* const frame = cursor.frame;
    Value* const end = end_of(frame);
    const bool was_called_natively = call_site_of(frame) == nullptr;
    std::size_t native_depth = native_callers_.size();
    cursor = caller_of(cursor, native_depth);
    native_callers_.resize(native_depth);
    // The script's variables stay, for whatever handles the uncaught exception.
    if (frame != stack_.begin()) release_slots(frame, end);
    if (was_called_natively) throw runtime::Thrown{std::move(exception)};
    release_place();
  }
}

bool Machine::find_handler(Value& exception) {
  Value* const frame = cursor.frame;
  const Function& function = function_of(frame);
  const bytecode::Offset offset = function.offset_of(cursor.pc);
  const auto resume = [&](bytecode::Offset handler, Slot slot, Slot first_free) {
    release_slots(frame + first_free, end_of(frame));
    frame[slot] = std::move(exception);
    cursor.pc = &function.code[handler];
    return true;
  };
  for (const bytecode::Region* region = function.region_at(offset); region != nullptr;
       region = function.region_around(*region)) {
    const Slot link = region->slot;
    if (region->is_silence) {
      end_silence(frame[link]);
    } else if (offset < region->catches && region->has_catch()) {
      return resume(region->catches, link + 1, link);
    } else if (offset < region->finally && region->has_finally()) {
      return resume(region->finally, link, link);
    } else if (offset >= region->finally) {
      // Out of a finally block: the new exception replaces whatever the block was entered for.
      const Value reason = std::move(frame[link]);
      if (reason.is(Type::Object)) chain(exception, reason);
      discard_pending_return(reason);
    }
  }
  return false;
}

void Machine::discard_pending_return(const Value& link) {
  if (!link.is(Type::Address)) return;
  const Operand pending = link.as_address<const Instruction>()->a;
  if (!pending.present()) return;
  if (options_.checkers && !slot(pending).is_defined()) {
    runtime::fail_check(
        fmt::format("leaving finally reads the undefined slot {}, a pending return value",
                    slot_name(function_of(cursor.frame), pending.index())));
  }
  slot(pending).clear();
}

}  // namespace offtrace::interp
