// A PHP value: sixteen bytes that own one count of whatever they point to.
//
// Generated code reads and writes values in place, so the layout here is part of the JIT.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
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

std::uint32_t hash_bytes(std::string_view bytes);

// Most strings are so short that calling memcpy() would take longer.
inline void copy_bytes(std::string_view from, char* to) {
  if (from.size() > 3) {
    from.copy(to, from.size());
  } else if (!from.empty()) {
    to[0] = from[0];
    to[from.size() / 2] = from[from.size() / 2];
    to[from.size() - 1] = from.back();
  }
}

// Bytes that follow this header. Shared strings never change; a string with one owner may grow.
struct String : Counted {
  mutable std::uint32_t cached_hash = 0;
  std::uint64_t length = 0;
  std::uint64_t capacity = 0;

  // The caller fills in the bytes.
  static String* allocate(std::size_t length, std::size_t spare = 0);
  void destroy();

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
  std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), length}; }
  std::uint32_t hash() const {
    if (cached_hash == 0) cached_hash = hash_bytes(view());
    return cached_hash;
  }
  bool equals(const String& other) const {
    if (this == &other) return true;
    return length == other.length &&
           (length == 0 || (view()[0] == other.view()[0] && view() == other.view()));
  }
  // Does nothing unless the string has one owner, and room.
  bool try_append(std::string_view tail) {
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

  [[gnu::always_inline]] void clear() { *this = Value(); }
  // Stores into memory that is known to hold nothing counted, without looking.
  void initialize(Value&& value) {
    bits_ = value.bits_;
    type_ = std::exchange(value.type_, Type::Undefined);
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
    if (is_counted()) ++as_counted()->count;
  }
  [[gnu::always_inline]] void release() const {
    if (is_counted() && --as_counted()->count == 0) destroy(type_, as_counted());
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
  return is(Type::Reference) ? as_reference()->value : *this;
}

const Value& Value::deref() const {
  return is(Type::Reference) ? as_reference()->value : *this;
}

}  // namespace offtrace::runtime
