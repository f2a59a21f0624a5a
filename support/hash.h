// A hash of bytes that is the same everywhere and for ever, so that it can name stored files.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/random.h"

namespace offtrace::support {

// FNV-1a, scrambled so that any part of the result will do as a shorter hash.
constexpr std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0) {
  std::uint64_t hash = 0xCBF29CE484222325 ^ seed;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return scramble(hash);
}

}  // namespace offtrace::support
