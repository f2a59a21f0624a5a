#include "harness/model/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <array>
#include <cctype>
#include <span>

#include "support/error.h"

namespace offtrace::harness {
namespace {

PCRE2_SPTR bytes_of(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

[[noreturn]] void throw_pattern_error(int code) {
  std::array<char, 256> message{};
  pcre2_get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
  throw support::Error(fmt::format("cannot use the pattern: {}", message.data()));
}

}  // namespace

Pattern::Pattern(std::string regex, unsigned options) : text_(std::move(regex)) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(bytes_of(text_), text_.size(), options, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) throw_pattern_error(error);
}

Pattern Pattern::for_whole_text(std::string regex) {
  return {std::move(regex), PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DOTALL};
}

Pattern Pattern::like_line(std::string_view line) {
  constexpr std::string_view kNumber = R"([\d.]++)";
  std::string regex = "^";
  for (const unsigned char byte : line) {
    if (std::isdigit(byte) == 0 && byte != '.') {
      regex += fmt::format(R"(\x{:02x})", byte);
    } else if (!regex.ends_with(kNumber)) {
      regex += kNumber;
    }
  }
  return Pattern(regex + "$");
}

bool Pattern::matches(std::string_view text) const {
  pcre2_match_data* match = pcre2_match_data_create(1, nullptr);
  const int result = pcre2_match(code_.get(), bytes_of(text), text.size(), 0, 0, match, nullptr);
  pcre2_match_data_free(match);
  if (result < 0 && result != PCRE2_ERROR_NOMATCH) throw_pattern_error(result);
  return result >= 0;
}

std::vector<Pattern::Match> Pattern::find_all(std::string_view text) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const std::span ends(pcre2_get_ovector_pointer(data.get()),
                       std::size_t{2} * pcre2_get_ovector_count(data.get()));
  std::vector<Match> all;
  for (std::size_t start = 0; pcre2_match(code_.get(), bytes_of(text), text.size(), start,
                                          PCRE2_NOTEMPTY, data.get(), nullptr) > 0;
       start = ends[1]) {
    Match& match = all.emplace_back();
    for (std::size_t at = 0; at < ends.size(); at += 2)
      match.push_back(ends[at] == PCRE2_UNSET ? ""
                                              : text.substr(ends[at], ends[at + 1] - ends[at]));
  }
  return all;
}

}  // namespace offtrace::harness
