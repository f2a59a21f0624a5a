#include "engine/runtime/count_audit.h"

#include <fmt/core.h>

#include "engine/runtime/object.h"
#include "engine/runtime/stop.h"

namespace offtrace::runtime {
namespace {

// Marks a count that has been replaced by a tally of holders.
constexpr std::uint32_t kTallied = 1U << 31;

std::string describe(Type type, const Counted* counted) {
  switch (type) {
    case Type::String:
      return fmt::format("a string of length {}", static_cast<const String*>(counted)->length);
    case Type::Array:
      return fmt::format("an array of size {}", static_cast<const Array*>(counted)->size());
    case Type::Object: return fmt::format("object #{}", static_cast<const Object*>(counted)->id);
    default: return "a reference";
  }
}

}  // namespace

void CountAudit::find(Type type, Counted* counted) {
  if (counted == nullptr || (counted->count & kTallied) != 0) return;
  found_.push_back({type, counted, std::exchange(counted->count, kTallied)});
}

void CountAudit::tally(Type type, Counted* counted) {
  find(type, counted);
  if (counted != nullptr) ++counted->count;
}

void CountAudit::tally(const Value& value) {
  if (value.is_counted()) tally(value.type(), value.as_counted());
}

// Gives the bytes that the value itself takes. The cycle collector has a walk much like this one.
// They stay apart, so that a member which it overlooks is not overlooked by its checker as well.
std::size_t CountAudit::tally_members(Found found) {
  if (found.type == Type::String) {
    return sizeof(String) + static_cast<const String*>(found.counted)->capacity;
  }
  if (found.type == Type::Array) {
    const auto& array = *static_cast<const Array*>(found.counted);
    for (const Array::Entry entry : array) {
      tally(Type::String, entry.key.name);
      tally(entry.value);
    }
    return sizeof(Array) + array.storage_bytes();
  }
  if (found.type == Type::Object) {
    const auto& object = *static_cast<const Object*>(found.counted);
    tally(object.dynamic_properties);
    for (const Value& slot : object.slots()) tally(slot);
    return sizeof(Object) + object.slots().size_bytes();
  }
  const auto& reference = *static_cast<const Reference*>(found.counted);
  tally(reference.value);
  std::size_t bytes = sizeof(Reference);
  for (auto* link = reference.constraints; link != nullptr; link = link->next)
    bytes += sizeof *link;
  return bytes;
}

void CountAudit::check(Heap& heap) {
  tally(Type::Array, heap.literals());
  for (Object* object : heap.objects()) find(Type::Object, object);
  for (Reference* reference : heap.references()) find(Type::Reference, reference);
  std::uint64_t bytes = 0;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
  for (std::size_t index = 0; index < found_.size(); ++index) bytes += tally_members(found_[index]);
  // The heap holds each character once, and in memory of its own. Most have no other holder.
  for (int byte = 0; byte <= UINT8_MAX; ++byte) {
    String* character = heap.character(byte);
    if ((character->count & kTallied) != 0) bytes -= sizeof(String) + character->capacity;
    if (character->count != 1) tally(Type::String, character);
  }

  for (const Found& found : found_) {
    const std::uint32_t holders = found.counted->count & ~kTallied;
    if (holders == found.count) continue;
    fail_check(fmt::format("reference counts: {} has a count of {}, but {} holder{}",
                           describe(found.type, found.counted), found.count, holders,
                           holders == 1 ? "" : "s"));
  }
  if (bytes > heap.bytes_in_use()) fail_check("reference counts: a freed value is still held");
  if (bytes < heap.bytes_in_use()) {
    fail_check(fmt::format("reference counts: {} bytes of strings or arrays have no holder",
                           heap.bytes_in_use() - bytes));
  }
}

void CountAudit::restore_counts() {
  for (const Found& found : found_) found.counted->count = found.count;
}

}  // namespace offtrace::runtime
