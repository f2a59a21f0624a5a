#include "harness/oracle/mask.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <span>

#include "support/text.h"

namespace offtrace::harness {
namespace {

// So many last digits are seldom the same by chance. They may be a result that was printed straight
// after a value that varies.
constexpr std::size_t kTellingSuffix = 3;

std::size_t common_suffix(std::string_view left, std::string_view right) {
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first -
         left.rbegin();
}

// Keeps at least one byte, since a longer value has changed too.
std::string_view without_suffix(std::string_view token, std::size_t size) {
  return token.substr(0, std::max<std::size_t>(token.size() - size, 1));
}

// A timestamp is far larger than its steps. One that is off by many of those has had a wrong result
// added to it.
constexpr double kStepsInTimestamp = 1e5;
constexpr double kMostStepsOff = 10;

// Without a steady start such as "3000x", which digits alone cannot show: close numbers share
// theirs.
std::string_view without_prefix(std::string_view token, std::string_view other) {
  const std::size_t same = std::ranges::mismatch(token, other).in1 - token.begin();
  const std::size_t size = token.substr(0, same).find_last_not_of("0123456789.,") + 1;
  return size < kTellingSuffix || size >= token.size() ? token : token.substr(size);
}

// How far apart two numbers are, as a share of the first.
std::optional<double> step_between(std::string_view before, std::string_view after) {
  if ((std::string(before) + std::string(after)).find_first_not_of("0123456789.") !=
      std::string::npos)
    return std::nullopt;
  return std::abs(std::atof(std::string(after).c_str()) / std::atof(std::string(before).c_str()) -
                  1);
}

const char* end_of(std::string_view part) {
  return part.data() + part.size();
}

}  // namespace

void Mask::learn(std::string_view variant, Cause cause, bool excuses) {
  if (variant == text_) return;
  marks_.resize(text_.size() + 1);
  const Lines lines = support::split(text_, '\n');
  const Lines others = support::split(variant, '\n');
  // In binary data any byte may stand for a number, and nothing need part one field from the next.
  if (variant.size() == text_.size() && text_.find('\0') != std::string::npos) {
    learn_bytes(variant, excuses ? State::Masked : State::Unsteady, cause);
  } else if (lines.size() == others.size()) {
    learn_lines(lines, others, cause, excuses);
  } else {
    learn_stretch(lines, others, cause);
  }
}

void Mask::learn_lines(const Lines& lines, const Lines& variant, Cause cause, bool excuses) {
  std::vector<Change> in_place;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::vector<Change> changes = changes_between(lines[index], variant[index]);
    if (std::ranges::count(changes, Change::Sort::Gap, &Change::sort) == 0) {
      in_place.insert(in_place.end(), changes.begin(), changes.end());
      continue;
    }
    // Where a gap starts and ends is a matter of chance, by a token or so.
    const char* first = std::max(changes.front().before.data() - 1, lines[index].data());
    const char* last = std::min(end_of(changes.back().before), end_of(lines[index]));
    mark({first, last + 1}, State::Unsteady, cause);
  }
  std::set<std::string_view> replaced;
  for (const Change& change : in_place) replaced.insert(change.before);
  for (const Change& change : in_place) {
    mark(change.before, State::Unsteady, cause);
    if (!excuses || change.sort != Change::Sort::Value || replaced.contains(change.after)) continue;
    const std::size_t suffix = common_suffix(change.before, change.after);
    mark(without_prefix(without_suffix(change.before, suffix < kTellingSuffix ? 0 : suffix),
                        change.after),
         State::Masked, cause);
    double& step = longest_steps_[change.before.data() - text_.data()];
    step = std::max(step, step_between(change.before, change.after).value_or(1));
  }
}

void Mask::learn_bytes(std::string_view variant, State state, Cause cause) {
  is_binary_ = true;
  // A random byte is the same as another now and then, so one between two that differ goes too.
  const auto differs = [&](std::size_t at) {
    return at < text_.size() && text_[at] != variant[at];
  };
  for (std::size_t at = 0; at < text_.size(); ++at) {
    if (differs(at) || (differs(at - 1) && differs(at + 1))) mark({&text_[at], 1}, state, cause);
  }
}

void Mask::learn_stretch(const Lines& lines, const Lines& variant, Cause cause) {
  const auto are_alike = [&](std::string_view line, std::string_view other) {
    return judge(line, other).state == State::Masked;
  };
  const std::size_t head = std::ranges::mismatch(lines, variant, are_alike).in1 - lines.begin();
  const std::size_t tail =
      std::mismatch(lines.rbegin(), lines.rend(), variant.rbegin(), variant.rend(), are_alike)
          .first.base() -
      lines.begin();
  // Where the two ends overlap, the lines in both could as well be the ones that came or went.
  Stretch found = {std::min({head, tail, lines.size() - 1}), 0, cause};
  found.end = std::max({head, tail, found.first + 1});
  if (stretch_) {
    found = {std::min(found.first, stretch_->first), std::max(found.end, stretch_->end),
             stretch_->cause};
  }
  stretch_ = found;
}

void Mask::mark(std::string_view part, State state, Cause cause) {
  for (Mark& each : std::span(marks_).subspan(part.data() - text_.data(), part.size())) {
    if (each.state < state) each = {state, cause};
  }
}

Mask::Mark Mask::mark_at(const char* byte) const {
  return marks_.empty() ? Mark() : marks_[byte - text_.data()];
}

// The state of a difference: masked if it is excused, and steady if it is evidence.
Mask::Mark Mask::judge(const Change& change) const {
  const bool is_value = change.sort == Change::Sort::Value;
  const std::string_view changed =
      is_value ? without_prefix(
                     without_suffix(change.before, common_suffix(change.before, change.after)),
                     change.after)
               : change.before;
  const Mark first = mark_at(changed.data());
  const Mark last = changed.empty() ? first : mark_at(&changed.back());
  // Tokens that only went, up to a place where others come and go, may be one more case of that.
  const Mark next = mark_at(end_of(changed));
  if (change.after.empty() && next.state == State::Unsteady) return next;
  const Mark least = first.state <= last.state ? first : last;
  const auto step = longest_steps_.find(change.before.data() - text_.data());
  const bool is_far_off = step != longest_steps_.end() && step->second * kStepsInTimestamp < 1 &&
                          step_between(change.before, change.after) > kMostStepsOff * step->second;
  return {is_value && !is_far_off ? least.state : std::min(least.state, State::Unsteady),
          least.cause};
}

Mask::Mark Mask::judge(std::string_view line, std::string_view other) const {
  Mark least = {State::Masked};
  if (marks_.empty()) return line == other ? least : Mark();
  for (const Change& change : changes_between(line, other)) {
    if (const Mark state = judge(change); state.state < least.state) least = state;
  }
  return least;
}

std::optional<Mask::Mismatch> Mask::compare(std::string_view other) const {
  if (other == text_) return std::nullopt;
  if (is_binary_ && other.size() == text_.size() && !stretch_) return compare_bytes(other);
  const Lines lines = support::split(text_, '\n');
  const Lines others = support::split(other, '\n');
  const std::optional<Mismatch> in_step = compare_lines(lines, others);
  return in_step && stretch_ ? compare_round(*stretch_, lines, others) : in_step;
}

std::optional<Mask::Mismatch> Mask::compare_bytes(std::string_view other) const {
  std::optional<Mismatch> found;
  std::size_t line = 0;
  std::size_t other_line = 0;
  for (std::size_t at = 0; at < text_.size(); ++at) {
    const Mark state = text_[at] == other[at] ? Mark{State::Masked} : marks_[at];
    if (state.state == State::Steady) return Mismatch{line, other_line};
    if (state.state == State::Unsteady && !found) found = {line, other_line, state.cause};
    line += text_[at] == '\n' ? 1 : 0;
    other_line += other[at] == '\n' ? 1 : 0;
  }
  return found;
}

std::optional<Mask::Mismatch> Mask::compare_lines(const Lines& lines, const Lines& other) const {
  std::optional<Mismatch> found;
  const std::size_t shorter = std::min(lines.size(), other.size());
  for (std::size_t index = 0; index < shorter; ++index) {
    const Mark state = judge(lines[index], other[index]);
    if (state.state == State::Steady) return Mismatch{index, index};
    if (state.state == State::Unsteady && !found) found = {index, index, state.cause};
  }
  return lines.size() == other.size() ? found : Mismatch{shorter - 1, shorter - 1};
}

// What precedes the stretch can be found from the start, and what follows it from the end.
std::optional<Mask::Mismatch> Mask::compare_round(const Stretch& stretch, const Lines& lines,
                                                  const Lines& other) const {
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (index >= stretch.first && index < stretch.end) continue;
    const std::size_t theirs = index < stretch.first ? index : index + other.size() - lines.size();
    if (theirs >= other.size() || judge(lines[index], other[theirs]).state == State::Steady)
      return Mismatch{index, theirs};
  }
  Mismatch first = compare_lines(lines, other).value();
  first.unsteady_by = first.unsteady_by.value_or(stretch.cause);
  return first;
}

std::vector<Mask::Token> Mask::masked_tokens() const {
  std::vector<Token> tokens;
  std::size_t line = 0;
  for (std::size_t at = 0; at + 1 < marks_.size(); line += text_[at++] == '\n' ? 1 : 0) {
    if (marks_[at].state != State::Masked) continue;
    if (tokens.empty() || end_of(tokens.back().text) != &text_[at]) {
      tokens.push_back({line, {&text_[at], 1}, marks_[at].cause});
    } else {
      tokens.back().text = {tokens.back().text.data(), &text_[at] + 1};
    }
  }
  return tokens;
}

std::vector<std::string_view> Mask::marked_lines() const {
  std::vector<std::string_view> marked;
  const Lines lines = is_empty() ? Lines() : support::split(text_, '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const auto marks =
        std::span(marks_).subspan(lines[index].data() - text_.data(), lines[index].size() + 1);
    if ((stretch_ && index >= stretch_->first && index < stretch_->end) ||
        std::ranges::any_of(marks, [](Mark each) { return each.state != State::Steady; }))
      marked.push_back(lines[index]);
  }
  return marked;
}

}  // namespace offtrace::harness
