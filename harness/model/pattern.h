// A regular expression, as PHP's own preg_ functions read it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace offtrace::harness {

class Pattern {
 public:
  // Both throw support::Error. The second has to match all of a text, whose lines mean nothing.
  explicit Pattern(std::string regex) : Pattern(std::move(regex), 0) {}
  static Pattern for_whole_text(std::string regex);

  // The lines that differ from this one only in their digits.
  static Pattern like_line(std::string_view line);

  const std::string& text() const { return text_; }
  bool matches(std::string_view text) const;
  // For each match, its text and then that of each group. A group that took no part is empty.
  using Match = std::vector<std::string_view>;
  std::vector<Match> find_all(std::string_view text) const;

 private:
  Pattern(std::string regex, unsigned options);

  std::string text_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace offtrace::harness
