// What a client sent over one connection, as text to compare and to show.
//
// The protocols of MySQL, PostgreSQL and Redis get a line for each message, without the lengths
// that frame it, and with bound parameters spelt out. Any other stays as it is. Nothing that a
// program can get wrong is dropped, but a password is replaced by a keyed hash of it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "harness/site/servers.h"

namespace offtrace::harness {

std::string transcript_of(std::span<const Exchange> exchanges, std::uint64_t key);

// Whether PostgreSQL's client asks with these bytes to go on encrypted. "N" declines.
bool asks_for_encryption(std::string_view sent);
// Whether the first bytes of a connection lead into TLS.
bool starts_encryption(std::string_view sent);

}  // namespace offtrace::harness
