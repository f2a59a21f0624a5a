// A PHP value: sixteen bytes that own one count of whatever they point to.
//
// Generated code reads and writes values in place, so the layout here is part of the JIT.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

namespace offtrace::runtime {

class Array;
struct Object;
struct Property;
struct Reference;

enum class Type : std::uint8_t {
  Undefined,  // zero, so that fresh memory is a row of unset variables
  Null,
  Bool,
  Int,
  Float,
  Address,  // the engine's own: a callee, a class, a return address or a place to write
  String,   // this type and the ones after it are counted
  Array,
  Object,
  Reference,
};

constexpr bool is_counted(Type type) {
  return type >= Type::String;
}

// "int", "float" and so on, as PHP's messages spell them.
std::string_view name_of(Type type);

// The start of everything on the heap.
struct Counted {
  std::uint32_t count = 1;
};

// The int that `text` is the one and only spelling of.
std::optional<std::int64_t> canonical_integer(std::string_view text);

// Never 0. One bit says whether there is such an int, which every key has to be asked.
inline constexpr std::uint32_t kSpellsInteger = 1U << 30;
std::uint32_t hash_bytes(std::string_view bytes);

// Two pieces of a fixed size, which may overlap.
template <std::size_t kPiece>
[[gnu::always_inline]] inline void copy_ends(std::string_view from, char* to) {
  std::memcpy(to, from.data(), kPiece);
  std::memcpy(to + from.size() - kPiece, from.data() + from.size() - kPiece, kPiece);
}

// Most strings are so short that calling memcpy() would take longer.
inline constexpr std::size_t kShortCopy = 16;
[[gnu::always_inline]] inline void copy_bytes(std::string_view from, char* to) {
  if (from.size() < 4) {
    if (from.empty()) return;
    copy_ends<1>(from, to);
    to[from.size() / 2] = from[from.size() / 2];
  } else if (from.size() < 8) {
    copy_ends<4>(from, to);
  } else if (from.size() <= kShortCopy) {
    copy_ends<8>(from, to);
  } else if (from.size() <= 2 * kShortCopy) {
    copy_ends<kShortCopy>(from, to);
  } else {
    from.copy(to, from.size());
  }
}

// Up to eight bytes as one number, which differs for any two texts of the same length.
[[gnu::always_inline]] inline std::uint64_t as_word(std::string_view bytes) {
  if (bytes.size() < 4) {
    const auto at = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
    return bytes.empty() ? 0 : at(0) | at(bytes.size() / 2) << 8 | at(bytes.size() - 1) << 16;
  }
  std::uint32_t head = 0;
  std::uint32_t tail = 0;
  std::memcpy(&head, bytes.data(), 4);
  std::memcpy(&tail, bytes.data() + bytes.size() - 4, 4);
  return std::uint64_t{tail} << 32 | head;
}

// Bytes that follow this header. Shared strings never change; a string with one owner may grow.
struct String : Counted {
  mutable std::uint32_t cached_hash = 0;
  std::uint64_t length = 0;
  std::uint64_t capacity = 0;

  void destroy();

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
  std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), length}; }
  std::uint32_t hash() const {
    if (cached_hash == 0) [[unlikely]]
      cached_hash = hash_bytes(view());
    return cached_hash;
  }
  bool equals(const String& other) const {
    if (this == &other) return true;
    if (length != other.length) return false;
    return length <= 8 ? as_word(view()) == as_word(other.view()) : view() == other.view();
  }
  // The string must have one owner.
  void set_byte(std::size_t index, char byte) {
    bytes()[index] = byte;
    cached_hash = 0;
  }
  // Does nothing unless the string has one owner, and room.
  [[gnu::always_inline]] bool try_append(std::string_view tail) {
    if (count != 1 || tail.size() > capacity - length) return false;
    copy_bytes(tail, bytes() + length);
    length += tail.size();
    cached_hash = 0;
    return true;
  }
};

void destroy(Type type, Counted* dead) noexcept;

class Value {
 public:
  static constexpr int kTypeOffset = 8;
  // The room to leave in a string that is being built up.
  static constexpr std::size_t kSpareBytes = 40;

  Value() = default;
  [[gnu::always_inline]] Value(const Value& other) : Value(other.type_, other.bits_) { retain(); }
  [[gnu::always_inline]] Value(Value&& other) noexcept : Value(other.type_, other.bits_) {
    other.type_ = Type::Undefined;
  }
  [[gnu::always_inline]] ~Value() { release(); }

  // The old value goes last, since it may own the new one or the memory that this one is in.
  [[gnu::always_inline]] Value& operator=(Value other) noexcept {
    std::swap(bits_, other.bits_);
    std::swap(type_, other.type_);
    return *this;
  }

  static Value null() { return {Type::Null, 0}; }
  static Value boolean(bool value) { return {Type::Bool, value ? 1U : 0U}; }
  static Value integer(std::int64_t value) { return {Type::Int, static_cast<Bits>(value)}; }
  static Value number(double value) { return {Type::Float, std::bit_cast<Bits>(value)}; }
  static Value address(const void* pointer) { return {Type::Address, bits_of(pointer)}; }
  static Value string(std::string_view bytes);
  static Value empty_array();

  // These take over a count that the caller holds; `share` adds one.
  static Value adopt(String* string) { return {Type::String, bits_of(string)}; }
  static Value adopt(Array* array) { return {Type::Array, bits_of(array)}; }
  static Value adopt(Object* object) { return {Type::Object, bits_of(object)}; }
  static Value adopt(Reference* reference) { return {Type::Reference, bits_of(reference)}; }
  static Value adopt(Type type, std::uint64_t bits) { return {type, bits}; }
  template <typename... Parts>
  static Value share(Parts... parts) {
    Value value = adopt(parts...);
    value.retain();
    return value;
  }

  Type type() const { return type_; }
  std::uint64_t bits() const { return bits_; }
  bool is(Type type) const { return type_ == type; }
  bool is_defined() const { return type_ != Type::Undefined; }
  bool is_set() const { return type_ > Type::Null; }
  // Whether it is a key of an array, or text, with no conversion that could warn.
  bool is_int_or_string() const { return is(Type::Int) || is(Type::String); }
  bool is_number() const { return type_ == Type::Int || type_ == Type::Float; }
  bool is_counted() const { return runtime::is_counted(type_); }

  bool as_bool() const { return bits_ != 0; }
  std::int64_t as_int() const { return static_cast<std::int64_t>(bits_); }
  double as_float() const { return std::bit_cast<double>(bits_); }
  // Of an int or a float.
  double as_double() const { return is(Type::Int) ? static_cast<double>(as_int()) : as_float(); }
  String* as_string() const { return as_address<String>(); }
  std::string_view text() const { return as_string()->view(); }
  Array* as_array() const { return as_address<Array>(); }
  Object* as_object() const { return as_address<Object>(); }
  Reference* as_reference() const { return as_address<Reference>(); }
  Counted* as_counted() const { return as_address<Counted>(); }
  template <typename Pointee>
  Pointee* as_address() const {
    return reinterpret_cast<Pointee*>(bits_);
  }

  // The value itself, or the one behind it if it is a reference.
  inline Value& deref();
  inline const Value& deref() const;
  // Whether it is a reference that something else holds too.
  bool is_joined() const { return is(Type::Reference) && as_counted()->count > 1; }
  // What a copy of the array or object that holds it gets: only joined references stay references.
  const Value& for_copy() const { return is_joined() ? *this : deref(); }

  // The array, copied first if anything else holds it.
  Array& mutable_array();
  // Turns the value into a reference to what it was, unless it is one.
  Reference& make_reference();
  // Appends to a string, in place if nothing else holds it.
  void append(std::string_view bytes);
  // A new string of both, with room for `spare` more bytes.
  static Value join(std::string_view head, std::string_view tail, std::size_t spare);

  [[gnu::always_inline]] void clear() { const Value old = std::move(*this); }
  // Stores into memory that is known to hold nothing counted, without looking.
  void initialize(Value&& value) {
    bits_ = value.bits_;
    type_ = std::exchange(value.type_, Type::Undefined);
  }
  void initialize(Type type, std::uint64_t bits) {
    bits_ = bits;
    type_ = type;
  }
  // Gives up the count without releasing it.
  std::uint64_t leak() {
    type_ = Type::Undefined;
    return bits_;
  }

 private:
  using Bits = std::uint64_t;

  Value(Type type, Bits bits) : bits_(bits), type_(type) {}
  static Bits bits_of(const void* pointer) { return reinterpret_cast<Bits>(pointer); }

  [[gnu::always_inline]] void retain() const {
    if (is_counted()) [[unlikely]]
      ++as_counted()->count;
  }
  [[gnu::always_inline]] void release() const {
    if (!is_counted()) [[likely]]
      return;
    if (--as_counted()->count == 0) [[unlikely]]
      destroy(type_, as_counted());
  }

  Bits bits_ = 0;
  Type type_ = Type::Undefined;
};
static_assert(sizeof(Value) == 16);

// The cell that variables joined by `&` share. It never holds Undefined or another reference.
struct Reference : Counted {
  // The typed properties that are joined to this cell. Whatever it is given must suit them all.
  struct Constraint {
    const Property* property;
    Constraint* next;
  };

  std::uint32_t place_in_heap = 0;  // in its list of references
  Constraint* constraints = nullptr;
  Value value;

  void constrain(const Property& property);
  void unconstrain(const Property& property);
  void destroy();
};

Value& Value::deref() {
  if (is(Type::Reference)) [[unlikely]]
    return as_reference()->value;
  return *this;
}

const Value& Value::deref() const {
  return const_cast<Value*>(this)->deref();
}

}  // namespace offtrace::runtime
