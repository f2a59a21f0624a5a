// Reading and writing single bytes of a string with `[]`.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/numbers.h"

namespace offtrace::interp {

// Nothing, if the fetch is a quiet one and the key cannot be an offset.
std::optional<std::int64_t> Machine::string_offset(const Value& key, Fetch fetch) {
  const bool is_test = fetch == Fetch::Isset || fetch == Fetch::Empty;
  if (key.is(Type::Int)) return key.as_int();
  if (key.is(Type::String)) {
    const runtime::NumericPrefix prefix = runtime::parse_numeric_prefix(key.text());
    if (prefix.number.is(Type::Int) && (prefix.is_whole || !is_test)) {
      if (!prefix.is_whole && fetch != Fetch::Unset)
        warn("Illegal string offset \"{}\"", key.text());
      return prefix.number.as_int();
    }
    if (fetch == Fetch::Quiet) return std::nullopt;
  } else if (!key.is_counted()) {
    if (!is_test && fetch != Fetch::Quiet) warn("String offset cast occurred");
    if (key.is(Type::Float)) {
      const double number = key.as_float();
      if (!is_test) return runtime::wrap_to_int(number);
      const std::int64_t offset = to_int(*this, key);
      if (static_cast<double>(offset) != number) warn_lost_precision(*this, key);
      return offset;
    }
    return to_int(*this, key);
  }
  if (is_test) return std::nullopt;
  if (fetch == Fetch::Unset) error("Cannot unset string offsets");
  type_error("Cannot access offset of type {} on string", type_name(key));
}

Value Machine::read_character(const Value& string, const Value& key, Fetch fetch) {
  const std::optional<std::int64_t> offset = string_offset(key, fetch);
  if (!offset) return Value::null();
  const std::string_view text = string.text();
  const std::uint64_t index = *offset + (*offset < 0 ? text.size() : 0);
  if (index < text.size()) return Value::string(text.substr(index, 1));
  if (fetch != Fetch::Read) return Value::null();
  warn("Uninitialized string offset {}", *offset);
  return Value::string("");
}

Value Machine::assign_character(const Instruction& instruction) {
  if (!instruction.b.present()) error("[] operator not supported for strings");
  const std::int64_t length = place(instruction.a).deref().text().size();
  const std::int64_t offset = string_offset(read(instruction.b), Fetch::Write).value_or(0);
  if (offset < -length) {
    if (instruction.c.is(Operand::Kind::Temporary)) take(instruction.c);
    warn("Illegal string offset {}", offset);
    return Value::null();
  }
  const Value given = to_string(*this, read(instruction.c));
  if (given.text().empty()) error("Cannot assign an empty string to a string offset");
  if (given.text().size() > 1) warn("Only the first byte will be assigned to the string offset");

  Value& target = place(instruction.a).deref();
  if (!target.is(Type::String)) runtime::refuse("a string that is replaced while it is written");
  const std::size_t index = offset < 0 ? offset + length : offset;
  if (target.as_counted()->count == 1 && index < target.text().size()) {
    target.as_string()->set_byte(index, given.text()[0]);
  } else {
    runtime::Heap::current().require_room(index);
    std::string bytes(target.text());
    if (index >= bytes.size()) bytes.resize(index + 1, ' ');
    bytes[index] = given.text()[0];
    charge_bytes(bytes.size());
    target = Value::string(bytes);
  }
  return Value::string(given.text().substr(0, 1));
}

}  // namespace offtrace::interp
