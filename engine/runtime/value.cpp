#include "engine/runtime/value.h"

#include <array>

#include "engine/runtime/array.h"
#include "engine/runtime/heap.h"

namespace offtrace::runtime {

std::string_view name_of(Type type) {
  static constexpr std::array<std::string_view, 10> kNames = {
      "undefined", "null",   "bool",  "int",    "float",
      "address",   "string", "array", "object", "reference"};
  return kNames[static_cast<std::size_t>(type)];
}

void destroy(Type type, Counted* dead) noexcept {
  if (type == Type::String) return static_cast<String*>(dead)->destroy();  // it holds nothing
  Heap::current().destroy(type, dead);
}

String* String::allocate(std::size_t length, std::size_t spare) {
  Heap& heap = Heap::current();
  heap.require_room(length);  // also keeps the sum below from wrapping
  const std::size_t size = (sizeof(String) + length + spare + Heap::kGranule - 1) & -Heap::kGranule;
  auto* string = new (heap.allocate(size)) String;
  string->length = length;
  string->capacity = size - sizeof(String);
  return string;
}

void String::destroy() {
  Heap::current().free(this, sizeof(String) + capacity);
}

std::uint32_t hash_bytes(std::string_view bytes) {
  std::uint32_t hash = 2166136261U;  // FNV-1a
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return hash | 0x80000000U;  // zero means "not yet computed"
}

Value Value::string(std::string_view bytes) {
  if (bytes.size() == 1) return share(Heap::current().character(bytes[0]));
  String* string = String::allocate(bytes.size());
  copy_bytes(bytes, string->bytes());
  return adopt(string);
}

Value Value::empty_array() {
  return adopt(Array::make());
}

Array& Value::mutable_array() {
  if (as_counted()->count > 1) *this = as_array()->copy();
  return *as_array();
}

Reference& Value::make_reference() {
  if (!is(Type::Reference)) {
    Heap::current().collect_if_due();
    auto* reference = new (Heap::current().allocate(sizeof(Reference))) Reference;
    Heap::current().enlist(reference);
    reference->value = is_defined() ? std::move(*this) : null();
    initialize(adopt(reference));
  }
  return *as_reference();
}

void Value::append(std::string_view bytes) {
  String* string = as_string();
  if (string->try_append(bytes)) return;
  const std::size_t kept = string->length;
  // Only a string that is being built up is worth room to grow.
  const std::size_t length = kept + bytes.size();
  String* grown = String::allocate(length, string->count == 1 ? length / 2 : 0);
  copy_bytes(string->view(), grown->bytes());
  copy_bytes(bytes, grown->bytes() + kept);
  *this = adopt(grown);
}

void Reference::constrain(const Property& property) {
  Constraint** last = &constraints;
  while (*last != nullptr) last = &(*last)->next;
  *last = new (Heap::current().allocate(sizeof(Constraint))) Constraint{&property, nullptr};
}

void Reference::unconstrain(const Property& property) {
  for (Constraint** link = &constraints; *link != nullptr; link = &(*link)->next) {
    if ((*link)->property == &property) {
      Heap::current().free(std::exchange(*link, (*link)->next), sizeof(Constraint));
      return;
    }
  }
}

void Reference::destroy() {
  value.clear();
  Heap::current().strike(this);
  Heap::current().free(this, sizeof(Reference));
}

}  // namespace offtrace::runtime
