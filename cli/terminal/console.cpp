#include "cli/terminal/console.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cstdlib>

#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {

void print(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0) {
    support::throw_errno("cannot write to standard output");
  }
}

std::string json_line(const nlohmann::ordered_json& json) {
  // ASCII alone, so that no control character reaches a terminal.
  return json.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace) + "\n";
}

void print_json(const nlohmann::ordered_json& json) {
  print(json_line(json));
}

void complain(std::string_view message) {
  std::fprintf(stderr, "offtrace: %s\n", support::printable(support::trim(message)).c_str());
}

bool is_terminal(std::FILE* stream) {
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string paint(Colour colour, std::string_view text, std::FILE* stream) {
  const char* refused = std::getenv("NO_COLOR");
  if (!is_terminal(stream) || (refused != nullptr && *refused != '\0')) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text);
}

std::string without_colour(std::string text) {
  for (std::size_t at = 0; (at = text.find('\x1b', at)) != std::string::npos;)
    text.erase(at, text.find('m', at) - at + 1);
  return text;
}

}  // namespace offtrace::cli
