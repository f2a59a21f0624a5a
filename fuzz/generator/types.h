// What the generator knows about a value: enough to use it without a warning or an exception.
//
// A variable keeps its type for life, so the types hold on every path and in every iteration.
// They are looser than PHP's: a Number may turn from int to float, and a Row may stop being packed.
#pragma once

#include <cstdint>
#include <string_view>

namespace offtrace::fuzz {

// Name, and the stem of the names of variables that hold it.
#define OFFTRACE_TYPES(X)                                                            \
  X(Index, "k")    /* 0 to 3 */                                                      \
  X(Divisor, "d")  /* a Tiny that is not 0, unless an exception would be caught */   \
  X(Tiny, "i")     /* an int the size of a loop counter; never assigned to */        \
  X(Small, "n")    /* an int that moves by Tiny steps, so products of two fit */     \
  X(Int, "w")      /* any int */                                                     \
  X(Float, "f")    /* any float */                                                   \
  X(Number, "x")   /* an int or a float */                                           \
  X(Bool, "b")     /* true or false */                                               \
  X(Loose, "u")    /* a Number, a Bool, null or a numeric string */                  \
  X(Word, "s")     /* a short string, never empty */                                 \
  X(Text, "t")     /* a string that grows by a Word at a time */                     \
  X(Row, "a")      /* an array with the keys 0 to 3, and perhaps a few more ints */  \
  X(Map, "m")      /* a small array in which any key may be missing */               \
  X(Grid, "g")     /* a Row of Rows */                                               \
  X(Object, "o")   /* an instance of any of the program's classes */                 \
  X(Callable, "c") /* anything callable with the program's one callback signature */ \
  X(Any, "v")      /* anything that can be serialized */

#define ROW(name, stem) name,
enum class Type : std::uint8_t { OFFTRACE_TYPES(ROW) };
#undef ROW

#define ROW(name, stem) stem,
inline constexpr std::string_view kStems[] = {OFFTRACE_TYPES(ROW)};
#undef ROW

class Types {
 public:
  constexpr Types() = default;
  constexpr Types(Type type) : bits_(1U << static_cast<unsigned>(type)) {}

  constexpr bool has(Type type) const { return (bits_ & Types(type).bits_) != 0; }
  constexpr Types with(Types other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  std::uint32_t bits_ = 0;
};

constexpr Types operator|(Types left, Types right) {
  return left.with(right);
}
constexpr Types operator|(Type left, Type right) {
  return Types(left).with(right);
}

inline constexpr Types kInts = Type::Tiny | Type::Small | Type::Int;
inline constexpr Types kNumbers = kInts | Type::Float | Type::Number;
inline constexpr Types kStrings = Type::Word | Type::Text;
inline constexpr Types kScalars = kNumbers | Type::Bool | Type::Loose | Type::Word;
inline constexpr Types kArrays = Type::Row | Type::Map | Type::Grid;
inline constexpr Types kData = kScalars | Type::Index | Type::Text | kArrays | Type::Object;
inline constexpr Types kEveryType = kData | Type::Callable | Type::Any;
// What an operator gives, whatever its operands, if it does not throw.
inline constexpr Types kJuggled = Type::Small | Type::Int | Type::Number | Type::Bool | Type::Any;

// The types whose values can stand where a `type` is wanted.
constexpr Types fitting(Type type) {
  switch (type) {
    case Type::Tiny: return Type::Index | Type::Tiny;
    case Type::Small: return fitting(Type::Tiny) | Type::Small;
    case Type::Int: return fitting(Type::Small) | Type::Int;
    case Type::Number: return fitting(Type::Int) | Type::Float | Type::Number;
    case Type::Loose: return fitting(Type::Number) | Type::Bool | Type::Loose;
    case Type::Text: return kStrings;
    case Type::Any: return kData | Type::Any;
    default: return type;
  }
}

}  // namespace offtrace::fuzz
