#include "engine/jit/lockstep/digest.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/runtime/conversions.h"
#include "engine/runtime/object.h"

namespace offtrace::jit {
namespace {

using runtime::Type;
using runtime::Value;

constexpr std::size_t kBytesHashed = 64;
constexpr int kElementsHashed = 16;

// Leaves out what an array or an object contains.
Digest shallow_digest(const Value& slot) {
  const Value& value = slot.deref();
  Digest digest{value.type(), slot.is(Type::Reference)};
  switch (value.type()) {
    case Type::Bool:
    case Type::Int: digest.bits = value.bits(); break;
    // PHP cannot tell one NAN from another.
    case Type::Float:
      digest.bits = std::isnan(value.as_float()) ? Value::number(NAN).bits() : value.bits();
      break;
    case Type::String: {
      const std::string_view text = value.text();
      digest.size = text.size();
      digest.bits =
          runtime::hash_bytes(text.substr(text.size() - std::min(text.size(), kBytesHashed)));
      break;
    }
    case Type::Array: digest.size = value.as_array()->size(); break;
    case Type::Object: digest.size = value.as_object()->id; break;
    default: break;  // an address means nothing on another heap
  }
  return digest;
}

}  // namespace

Digest digest_of(const Value& value) {
  Digest digest = shallow_digest(value);
  int hashed = 0;
  const auto add = [&](const Value& member) {
    const Digest part = shallow_digest(member.deref());
    digest.bits = std::rotl(digest.bits, 23) * 0x9E3779B97F4A7C15 + part.bits * 31 +
                  part.size * 16 + static_cast<std::uint64_t>(part.type);
    return ++hashed < kElementsHashed;
  };
  if (digest.type == Type::Array) {
    for (const runtime::Array::Entry entry : *value.deref().as_array()) {
      if (!add(entry.value)) break;
    }
  } else if (digest.type == Type::Object) {
    for (const Value& property : value.deref().as_object()->slots()) {
      if (!add(property)) break;
    }
  }
  return digest;
}

std::string describe(const Digest& digest) {
  const std::string_view prefix = digest.is_reference ? "a reference to " : "";
  const Value scalar = is_counted(digest.type) ? Value() : Value::adopt(digest.type, digest.bits);
  switch (digest.type) {
    case Type::Undefined: return "undefined";
    case Type::Address: return "an address";
    case Type::Float: return fmt::format("{}{:#}", prefix, scalar.as_float());
    case Type::String: return fmt::format("{}a string of length {}", prefix, digest.size);
    case Type::Array: return fmt::format("{}an array of size {}", prefix, digest.size);
    case Type::Object: return fmt::format("{}object #{}", prefix, digest.size);
    default: return fmt::format("{}{}", prefix, runtime::brief(scalar));
  }
}

}  // namespace offtrace::jit
