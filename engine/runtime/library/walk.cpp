#include "engine/runtime/library/walk.h"

#include "engine/runtime/conversions.h"

namespace offtrace::runtime::library {

std::vector<Member> members_of(Context& context, const Value& container) {
  std::vector<Member> members;
  if (container.is(Type::Array)) {
    members.reserve(container.as_array()->size());
    for (const Array::Entry entry : *container.as_array()) {
      members.push_back({entry.key.to_value(), entry.value.deref(), entry.value.is_joined()});
    }
  } else {
    for (const Object::Field& field : container.as_object()->fields()) {
      if (!field.value.is_defined() && !field.property->type.is_declared()) continue;
      members.push_back(
          {mangled_name(field), field.value.deref(), field.value.is_joined(), field.property});
    }
  }
  context.charge_elements(members.size());
  return members;
}

}  // namespace offtrace::runtime::library
