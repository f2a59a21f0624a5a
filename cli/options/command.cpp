#include "cli/options/command.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "support/error.h"

namespace offtrace::cli {
namespace {

template <typename Number>
void parse_whole_number(const std::string& text, Number& value) {
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error == std::errc::result_out_of_range) throw support::Error(text + " is too large");
  if (error != std::errc() || end != last) {
    throw support::Error(fmt::format("expected a whole number, not '{}'", text));
  }
}

}  // namespace

void parse_value(const std::string& text, std::string& value) {
  if (text.empty()) throw support::Error("the value is empty");
  value = text;
}

void parse_value(const std::string& text, std::filesystem::path& value) {
  std::string name;
  parse_value(text, name);
  value = name;
}

void parse_value(const std::string& text, std::uint64_t& value) {
  parse_whole_number(text, value);
}

void parse_value(const std::string& text, unsigned& value) {
  parse_whole_number(text, value);
}

void parse_value(const std::string& text, bool& value) {
  if (text != "on" && text != "off") {
    throw support::Error(fmt::format("expected on or off, not '{}'", text));
  }
  value = text == "on";
}

void parse_value(const std::string& text, support::Seconds& value) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits = {
      {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}};
  char* suffix = nullptr;
  const double amount = std::strtod(text.c_str(), &suffix);
  for (const auto& [unit, seconds] : kUnits) {
    if (unit == suffix && amount > 0 && amount * seconds < 1e9) {
      value = support::Seconds(amount * seconds);
      return;
    }
  }
  throw support::Error(fmt::format("expected a time such as 500ms, 60s, 5m or 2h, not '{}'", text));
}

Option& Usage::custom(std::string_view name, std::string_view placeholder, std::string_view help,
                      std::function<void(const std::string&)> take) {
  options.push_back(
      {std::string(name), std::string(placeholder), std::string(help), std::move(take)});
  return options.back();
}

Option& Usage::flag(std::string_view name, bool& value, std::string_view help) {
  return custom(name, "", help, [&value](const std::string&) { value = true; });
}

}  // namespace offtrace::cli
