// Shortcuts for properties and classes, which go by the instruction's inline cache.
#pragma once

#include "engine/interp/shortcuts/elements.h"
#include "engine/interp/victim_cache.h"

namespace offtrace::interp {

class ObjectShortcuts : public ElementShortcuts {
 public:
  ObjectShortcuts(Cursor at, const Value* constants, VictimCache& victims)
      : ElementShortcuts(at, constants), victims_(victims) {}

  template <bool kAssigns>
  OFFTRACE_INLINE bool read_property() {
    return read<kAssigns>(property(slot(pc->a)), pc->a);
  }
  // As read_row().
  template <bool kAssigns>
  OFFTRACE_INLINE bool read_property_row() {
    return read_within<kAssigns>(property(slot(pc->a)));
  }
  // A place that holds an array or an object cannot be given a value of the wrong type.
  OFFTRACE_INLINE bool property_place() {
    const Value* found = property(place(pc->a));
    return found != nullptr && found->type() >= Type::Array &&
           pc->extra != static_cast<std::uint32_t>(bytecode::PlaceUse::Reference) &&
           give(Value::address(found));
  }
  OFFTRACE_INLINE bool read_static() { return read<false>(static_property(), {}); }
  OFFTRACE_INLINE bool update_static() { return update<false>(static_property(), pc->c); }
  OFFTRACE_INLINE bool update_property() { return update<false>(property(slot(pc->a)), pc->c); }

  OFFTRACE_INLINE bool assign_property() {
    Value* target = property(slot(pc->a));
    if (target == nullptr) [[unlikely]]
      return false;
    const Value& value = (*this)[pc->c];
    const auto& declared = *static_cast<const Property*>(pc->cache.value);
    const bool may_call_set = !target->is_defined() &&
                              slot(pc->a).as_object()->cls->magic(runtime::Magic::Set) != nullptr;
    return !may_call_set && fits(value, declared.type, declared.last_fitted) &&
           assign<false>(target, pc->c);
  }

  OFFTRACE_INLINE bool instance_of() {
    const Class* cls = slot(pc->b).as_address<const Class>();
    if (!is_plain(pc->a) || cls == nullptr) return false;
    const Value& value = (*this)[pc->a];
    const bool is_one = value.is(Type::Object) && value.as_object()->cls->is_a(*cls);
    return consume(pc->a) && give(Value::boolean(is_one));
  }

  OFFTRACE_INLINE bool find_class() {
    return pc->cache.value != nullptr && give(Value::address(pc->cache.value));
  }

  OFFTRACE_INLINE bool class_constant() {
    return slot(pc->a).as_address<const void>() == pc->cache.key && read_constant();
  }

 protected:
  // Whether the instruction's cache is for this object's class, or could be made so.
  OFFTRACE_INLINE bool is_cached(const Value& object) const {
    if (!object.is(Type::Object)) [[unlikely]]
      return false;
    if (object.as_object()->cls == pc->cache.key) [[likely]]
      return true;
    return victims_.recall(*pc, object.as_object()->cls);
  }

 private:
  // `fitted` is a class whose instances are known to suit the type.
  OFFTRACE_INLINE static bool fits(const Value& value, const runtime::TypeHint& type,
                                   const void* fitted) {
    return type.admits(value.type()) ||
           (value.is(Type::Object) && value.as_object()->cls == fitted);
  }

  // The slot of a declared property that this instruction has used on the same class, or null.
  OFFTRACE_INLINE Value* property(const Value& object) const {
    if (!is_cached(object)) return nullptr;
    return &object.as_object()->slots()[static_cast<const Property*>(pc->cache.value)->slot];
  }

  OFFTRACE_INLINE Value* static_property() const {
    if (slot(pc->a).as_address<const void>() != pc->cache.key) return nullptr;
    return &static_cast<const Property*>(pc->cache.value)->initial.value;
  }

  VictimCache& victims_;
};

}  // namespace offtrace::interp
