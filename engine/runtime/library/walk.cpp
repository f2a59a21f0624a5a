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

PropertyName unmangle(std::string_view key) {
  if (!key.starts_with('\0')) return {key, {}};
  // An anonymous class's name has a zero byte of its own.
  const std::size_t owner_end = key.find('\0', 1);
  if (owner_end == std::string_view::npos || owner_end == 1 || key.ends_with('\0')) {
    refuse("a property name that starts with a zero byte");
  }
  return {key.substr(key.rfind('\0') + 1), key.substr(1, owner_end - 1)};
}

}  // namespace offtrace::runtime::library
