// Shortcuts for calls and their arguments. This class is the last, and so has all the others.
#pragma once

#include "engine/interp/shortcuts/objects.h"

namespace offtrace::interp {

class Shortcuts : public ObjectShortcuts {
 public:
  using ObjectShortcuts::ObjectShortcuts;

  OFFTRACE_INLINE bool prepare_function() {
    return pc->cache.value != nullptr && prepare(Value::address(pc->cache.value), Value::null());
  }

  // Also for a constructor.
  OFFTRACE_INLINE bool prepare_method() {
    const Value& object = (*this)[pc->a];
    if (!is_cached(object)) return false;
    const auto* method = static_cast<const Callable*>(pc->cache.value);
    return !method->is_static && prepare(Value::address(method), take(pc->a));
  }

  OFFTRACE_INLINE bool prepare_static() {
    const Class* cls = slot(pc->a).as_address<const Class>();
    if (cls != pc->cache.key) return false;
    return prepare(Value::address(pc->cache.value),
                   Value::address(pc->extra != 0 ? called_class_of(frame) : cls));
  }

  OFFTRACE_INLINE bool prepare_closure() {
    const Value& callable = (*this)[pc->a];
    if (!callable.is(Type::Object) || !callable.as_object()->cls->is_closure) return false;
    Value context = callable.as_object()->slots()[runtime::kClosureContext];
    return prepare(take(pc->a), std::move(context));
  }

  // The cache has the last callee that did not.
  OFFTRACE_INLINE bool sends_reference() const {
    const Callable& callee = callable_in(slot(pc->b));
    if (&callee == pc->cache.key) [[likely]]
      return false;
    if (callee.takes_reference(pc->extra)) return true;
    pc->cache.key = &callee;
    return false;
  }
  OFFTRACE_INLINE bool test_if_by_reference() {
    return pc->variant == 0 && branch(sends_reference());
  }
  OFFTRACE_INLINE bool send() {
    if (!sends_reference()) [[likely]]
      return copy();
    return pc->opcode == Opcode::SendVariable && share_reference();
  }

  // Any instruction that passes an argument.
  OFFTRACE_INLINE bool pass_argument() {
    if (pc->opcode == Opcode::Copy) return copy();
    return is_send(pc->opcode) && send();
  }

  OFFTRACE_INLINE bool share_reference() {
    return slot(pc->a).is(Type::Reference) && give_copy(slot(pc->a));
  }

  OFFTRACE_INLINE bool check_argument() {
    return has_passed_before(slot(pc->a).deref()) && go_on();
  }

  OFFTRACE_INLINE bool check_result() {
    if (!pc->a.present() || !(has_passed_before((*this)[pc->a]) || is_static((*this)[pc->a])))
        [[unlikely]]
      return false;
    return pc->a == pc->result ? go_on() : copy();
  }

  // A whole call with one variable for its argument, as in count($list).
  OFFTRACE_INLINE bool call_on_variable() {
    const auto* callee = static_cast<const Callable*>(pc->cache.value);
    if (callee == nullptr || callee->shortcut == nullptr || !slot(pc[1].a).is_defined())
      return prepare_function();
    Value result = callee->shortcut({&slot(pc[1].a).deref(), 1});
    if (!result.is_defined()) return prepare_function();
    pc += 2;
    return give(std::move(result));
  }

  OFFTRACE_INLINE bool call_builtin(const Callable& builtin) {
    if (builtin.shortcut == nullptr || (pc->variant & bytecode::kSpreadsLast) != 0) return false;
    Value* arguments = &slot(pc->a) + bytecode::kHeaderSlots;
    Value result = builtin.shortcut({arguments, pc->extra});
    if (!result.is_defined()) return false;
    release_slots(arguments, arguments + pc->extra);
    return pc->result.present() ? give(std::move(result)) : go_on();
  }

 private:
  // Whether this check of a declared type has let such a value through. See remember_fit().
  OFFTRACE_INLINE bool has_passed_before(const Value& value) const {
    if ((pc->fitted >> static_cast<int>(value.type()) & 1) != 0) [[likely]]
      return true;
    return is_cached(value);
  }

  // Whether the result is of the called class, and the function's type is `static`.
  OFFTRACE_INLINE bool is_static(const Value& result) const {
    const Function& function = function_of(frame);
    return result.is(Type::Object) && result.as_object()->cls == called_class_of(frame) &&
           (function.return_type.bits & runtime::TypeHint::kStatic) != 0 &&
           !function.returns_reference;
  }

  OFFTRACE_INLINE bool prepare(Value callee, Value context) {
    (&slot(pc->result))[bytecode::kContextSlot].initialize(std::move(context));
    return give(std::move(callee));
  }
};

}  // namespace offtrace::interp
