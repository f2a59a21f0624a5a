#include "engine/jit/seen.h"

namespace offtrace::jit {

Seen see(const runtime::Value& slot, const runtime::Value& held) {
  const runtime::Value& value = held.deref();
  Seen seen{.slot = slot.type(), .held = held.type(), .type = value.type(), .bits = value.bits()};
  seen.is_constrained = held.is(Type::Reference) && held.as_reference()->constraints != nullptr;
  seen.is_shared = value.is_counted() && value.as_counted()->count > 1;
  if (value.is(Type::String)) seen.size = value.text().size();
  if (value.is(Type::Object)) seen.cls = value.as_object()->cls;
  if (value.is(Type::Array)) {
    seen.size = value.as_array()->size();
    seen.is_packed = value.as_array()->is_packed();
    seen.has_room = value.as_array()->has_room();
  }
  return seen;
}

}  // namespace offtrace::jit
