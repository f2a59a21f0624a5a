// Where generated code finds the fields of the runtime's objects. Arrays publish their own.
#pragma once

#include <cstddef>

#include "engine/runtime/object.h"

namespace offtrace::jit::layout {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"  // plain single inheritance
inline constexpr int kCount = offsetof(runtime::Counted, count);
inline constexpr int kStringLength = offsetof(runtime::String, length);
inline constexpr int kStringBytes = sizeof(runtime::String);
inline constexpr int kReferenceValue = offsetof(runtime::Reference, value);
inline constexpr int kReferenceConstraints = offsetof(runtime::Reference, constraints);
inline constexpr int kObjectClass = offsetof(runtime::Object, cls);
inline constexpr int kObjectSlots = sizeof(runtime::Object);
#pragma GCC diagnostic pop

inline constexpr int kFirstCountedType = static_cast<int>(runtime::Type::String);
inline constexpr int kValueSizeLog2 = 4;
inline constexpr int kValueSize = 1 << kValueSizeLog2;
static_assert(sizeof(runtime::Value) == kValueSize);

}  // namespace offtrace::jit::layout
