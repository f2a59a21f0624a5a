// Small operations on text, and arbitrary bytes as text that is safe to show.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace offtrace::support {

// Valid UTF-8, as JSON needs it. Each byte that is not becomes the four characters \xNN.
std::string valid_utf8(std::string_view bytes);
// The same, with every control character but newline and tab spelled out too. For terminals,
// XML, HTML and Markdown, which still need their own quoting.
std::string printable(std::string_view bytes);

// One more part than there are separators, so some may be empty.
std::vector<std::string_view> split(std::string_view text, char separator);
// The lines without their "\n". A last line needs none.
std::vector<std::string_view> split_lines(std::string_view text);
std::string_view trim(std::string_view text);
// As an editor may have saved it: without a byte order mark, and with "\n" at the end of each line.
std::string with_plain_lines(std::string_view text);
std::string to_lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(std::span<const std::string> parts, std::string_view separator);
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
// "<label>: <message>", unless the message already says as much.
std::string labelled(std::string_view label, std::string_view message);

// As in a URL. Encoding spares letters, digits, "-._~" and the bytes of `kept`.
std::string percent_encoded(std::string_view bytes, std::string_view kept = {});
std::string percent_decoded(std::string_view text);

// "1 hit" or "2 hits".
std::string counted(std::uint64_t count, std::string_view noun);

// Splits a command as a shell would, with quotes and backslashes but no expansion.
// Throws support::Error for a quote that is not closed.
std::vector<std::string> split_command(std::string_view command);
// The reverse: a line that can be pasted into a shell.
std::string join_command(std::span<const std::string> words);
// One line for a shell that prints exactly these bytes.
std::string printf_command(std::string_view bytes);

}  // namespace offtrace::support
