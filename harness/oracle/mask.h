// Which parts of one of the reference's texts are no evidence, since they vary without any JIT.
//
// Each byte of the text is in one of three states, by what variants of the reference had there:
//
//   steady    All had the same. A run that has something else is wrong.
//   masked    One had a new value of the same sort, as a process id is. Any such value is right.
//   unsteady  It changed in some other way, so a difference there proves nothing either way.
//
// Only the second can lead to `agree`, so it takes the strictest test. A line has to keep its
// shape, and a value that has only moved, as when workers finish in another order, is not new.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/oracle/tokens.h"

namespace offtrace::harness {

class Mask {
 public:
  // Variants are known by their numbers.
  using Cause = std::uint8_t;

  // The first place at which another text is neither the same nor excused. A steady one comes
  // first.
  struct Mismatch {
    std::size_t line;        // of this text, from 0
    std::size_t other_line;  // of the other
    std::optional<Cause> unsteady_by;
  };

  struct Token {
    std::size_t line;
    std::string_view text;
    Cause cause;
  };

  // It starts with all of the text steady.
  explicit Mask(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  bool is_empty() const { return marks_.empty(); }

  // Without `excuses`, what changed is only unsteady.
  void learn(std::string_view variant, Cause cause, bool excuses);
  std::optional<Mismatch> compare(std::string_view other) const;

  std::vector<Token> masked_tokens() const;
  std::vector<std::string_view> marked_lines() const;

 private:
  using Lines = std::vector<std::string_view>;

  enum class State : std::uint8_t { Steady, Unsteady, Masked };
  struct Mark {
    State state = State::Steady;
    Cause cause = 0;
  };
  // The lines between which others came or went.
  struct Stretch {
    std::size_t first;
    std::size_t end;
    Cause cause;
  };

  void learn_lines(const Lines& lines, const Lines& variant, Cause cause, bool excuses);
  void learn_bytes(std::string_view variant, State state, Cause cause);
  void learn_stretch(const Lines& lines, const Lines& variant, Cause cause);
  void mark(std::string_view part, State state, Cause cause);

  Mark mark_at(const char* byte) const;
  Mark judge(const Change& change) const;
  Mark judge(std::string_view line, std::string_view other) const;
  std::optional<Mismatch> compare_bytes(std::string_view other) const;
  std::optional<Mismatch> compare_lines(const Lines& lines, const Lines& other) const;
  std::optional<Mismatch> compare_round(const Stretch& stretch, const Lines& lines,
                                        const Lines& other) const;

  std::string text_;
  std::vector<Mark> marks_;                      // for each byte and for the end, or none
  std::map<std::size_t, double> longest_steps_;  // by the start of each masked token
  std::optional<Stretch> stretch_;
  bool is_binary_ = false;  // and has been masked byte by byte
};

}  // namespace offtrace::harness
