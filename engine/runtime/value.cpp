#include "engine/runtime/value.h"

#include <array>
#include <charconv>

#include "engine/runtime/array.h"
#include "engine/runtime/heap.h"

namespace offtrace::runtime {

std::string_view name_of(Type type) {
  static constexpr std::array<std::string_view, 10> kNames = {
      "undefined", "null",   "bool",  "int",    "float",
      "address",   "string", "array", "object", "reference"};
  return kNames[static_cast<std::size_t>(type)];
}

void String::destroy() {
  Heap::current().free(this, sizeof(String) + capacity);
}

std::optional<std::int64_t> canonical_integer(std::string_view text) {
  if (text.empty() || text[0] > '9') return std::nullopt;
  const std::size_t first_digit = text[0] == '-' ? 1 : 0;
  if (text.size() > 1 && text[first_digit] == '0') return std::nullopt;
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::uint32_t hash_bytes(std::string_view bytes) {
  // The two halves of a wide product, which depend on every bit of the word.
  const auto mix = [](std::uint64_t word) {
    const __uint128_t product = __uint128_t{word} * 0x9E3779B97F4A7C15U;
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  };
  std::uint64_t hash = bytes.size();
  std::string_view rest = bytes;
  for (; rest.size() > 8; rest.remove_prefix(8)) hash = mix(hash ^ as_word({rest.data(), 8}));
  hash = mix(hash ^ as_word(rest));
  const bool spells_integer = !bytes.empty() && bytes[0] <= '9' && canonical_integer(bytes);
  return ((hash ^ hash >> 32) & (kSpellsInteger - 1)) | (spells_integer ? kSpellsInteger : 0) |
         1U << 31;
}

Value Value::string(std::string_view bytes) {
  if (bytes.size() == 1) return share(Heap::current().character(bytes[0]));
  String* string = Heap::current().allocate_string(bytes.size());
  copy_bytes(bytes, string->bytes());
  return adopt(string);
}

Value Value::empty_array() {
  return adopt(Array::make());
}

[[gnu::flatten]] Array& Value::mutable_array() {
  if (Array* const shared = as_array(); shared->count > 1) {
    bits_ = shared->copy().leak();
    --shared->count;
  }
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

Value Value::join(std::string_view head, std::string_view tail, std::size_t spare) {
  String* joined = Heap::current().allocate_string(head.size() + tail.size(), spare);
  copy_bytes(head, joined->bytes());
  copy_bytes(tail, joined->bytes() + head.size());
  return adopt(joined);
}

void Value::append(std::string_view bytes) {
  String* string = as_string();
  if (string->try_append(bytes)) return;
  // Only a string that is being built up is worth much room to grow.
  const std::size_t spare = string->count == 1 ? (string->length + bytes.size()) / 2 : 0;
  *this = join(text(), bytes, spare + kSpareBytes / 2);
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
