// Where a value is while a trace runs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace offtrace::jit {

struct Location {
  enum class Kind : std::uint8_t { Constant, General, Float, Spill };

  Kind kind = Kind::Constant;  // a constant is nowhere: it is made again wherever it is used
  std::uint16_t index = 0;

  bool is_constant() const { return kind == Kind::Constant; }
  bool is_register() const { return kind == Kind::General || kind == Kind::Float; }
  bool is_spill() const { return kind == Kind::Spill; }
  friend bool operator==(Location, Location) = default;
};

// All that the allocator knows about the processor.
struct RegisterFile {
  std::span<const std::uint16_t> general;  // those that it may hand out
  std::span<const std::uint16_t> floats;
  std::uint32_t preserved_general;  // a bit for each that a call leaves alone
  std::uint32_t preserved_floats;
  std::span<const std::string_view> general_names;
  std::string_view float_prefix;

  bool survives_calls(Location location) const {
    const bool is_float = location.kind == Location::Kind::Float;
    return !location.is_register() ||
           ((is_float ? preserved_floats : preserved_general) >> location.index & 1) != 0;
  }
};

}  // namespace offtrace::jit
