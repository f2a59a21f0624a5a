#include "harness/php/ini_value.h"

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace offtrace::harness::php {

std::string as_ini_value(std::string_view value) {
  const auto is_plain = [](unsigned char each) {
    return std::isalnum(each) != 0 ||
           support::contains("_./-", {reinterpret_cast<char*>(&each), 1});
  };
  if (std::ranges::all_of(value, is_plain)) return std::string(value);
  std::string text = support::replace_all(value, "\\", "\\\\");
  text = support::replace_all(support::replace_all(text, "\"", "\\\""), "${", "\\${");
  return "\"" + text + "\"";
}

std::string from_ini_value(std::string_view text) {
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) return std::string(text);
  std::string value;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    const bool is_escape =
        text[at] == '\\' && at + 2 < text.size() && support::contains("\\\"$", {&text[at + 1], 1});
    if (is_escape) ++at;
    value += text[at];
  }
  return value;
}

}  // namespace offtrace::harness::php
