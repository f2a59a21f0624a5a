// Results go to standard output, and everything else to standard error.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace offtrace::cli {

inline constexpr int kExitNothingFound = 0;
inline constexpr int kExitFound = 1;
inline constexpr int kExitBadUsage = 2;  // also what a thrown support::Error gives
inline constexpr int kExitInconclusive = 3;

// Writes the bytes as they are, at once. Throws support::Error if it cannot.
void print(std::string_view bytes);
// One line. Pass a program's output through support::valid_utf8() first, to keep its bytes.
std::string json_line(const nlohmann::ordered_json& json);
void print_json(const nlohmann::ordered_json& json);
// "offtrace: <message>" on standard error, made safe for a terminal.
void complain(std::string_view message);

bool is_terminal(std::FILE* stream);

enum class Colour : std::uint8_t { Bold = 1, Dim = 2, Red = 31, Green = 32, Yellow = 33 };
// Colours the text if the stream is a terminal and NO_COLOR is not set.
std::string paint(Colour colour, std::string_view text, std::FILE* stream = stdout);
std::string without_colour(std::string text);

}  // namespace offtrace::cli
