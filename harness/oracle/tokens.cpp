#include "harness/oracle/tokens.h"

#include <algorithm>
#include <cctype>

namespace offtrace::harness {
namespace {

using Tokens = std::vector<std::string_view>;

// Of a name that chance has made, as tempnam() does. Two words of a language seldom come to this
// with as many letters and hardly one in common.
constexpr std::size_t kShortestRandomName = 6;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

// A number has its sign, its decimals and its exponent. With `joins_thousands`, so has "1,024".
Tokens tokens_of(std::string_view line, bool joins_thousands) {
  const auto at = [&](std::size_t index) { return index < line.size() ? line[index] : '\0'; };
  const auto goes_on = [&](std::size_t index) {
    if (is_in_word(at(index))) return true;
    if (!is_digit(at(index + 1))) return false;
    if (at(index) == '+' || at(index) == '-')
      return at(index - 1) == 'E' && is_digit(at(index - 2));
    const bool is_group = joins_thousands && at(index) == ',' && is_digit(at(index + 2)) &&
                          is_digit(at(index + 3)) && !is_digit(at(index + 4));
    return is_digit(at(index - 1)) && (at(index) == '.' || is_group);
  };
  Tokens tokens;
  for (std::size_t start = 0, end = 1; start < line.size(); start = end++) {
    const bool is_sign = at(start) == '-' && is_digit(at(end)) && !is_in_word(at(start - 1));
    while ((is_sign || is_in_word(at(start))) && goes_on(end)) ++end;
    tokens.push_back(line.substr(start, end - start));
  }
  return tokens;
}

bool are_values(std::string_view before, std::string_view after) {
  if (std::ranges::any_of(before, is_digit) && std::ranges::any_of(after, is_digit)) return true;
  if (before.size() != after.size() || before.size() < kShortestRandomName) return false;
  std::size_t same = 0;
  for (std::size_t index = 0; index < before.size(); ++index) same += before[index] == after[index];
  return same <= before.size() / 3;
}

// As "MB" is in "6.00 MB", once that number has changed.
bool is_unit(std::string_view before, std::string_view after, const std::vector<Change>& earlier) {
  const auto names_size = [](std::string_view word) {
    return word.starts_with("byte") || (word.size() <= 3 && word.ends_with('B'));
  };
  if (earlier.empty() || earlier.back().sort != Change::Sort::Value) return false;
  const std::string_view number = earlier.back().before;
  return before.data() == number.data() + number.size() + 1 && names_size(before) &&
         names_size(after);
}

std::string_view span_of(std::string_view line, const Tokens& tokens, std::size_t first,
                         std::size_t end) {
  const auto start_of = [&](std::size_t index) {
    return index < tokens.size() ? tokens[index].data() : line.data() + line.size();
  };
  return {start_of(first), start_of(end)};
}

}  // namespace

std::vector<Change> changes_between(std::string_view line, std::string_view other) {
  if (line == other) return {};
  // A comma may as well part two numbers, so it joins them only where that is needed.
  Tokens before = tokens_of(line, false);
  Tokens after = tokens_of(other, false);
  if (before.size() != after.size()) {
    Tokens joined_before = tokens_of(line, true);
    Tokens joined_after = tokens_of(other, true);
    if (joined_before.size() == joined_after.size()) {
      before = std::move(joined_before);
      after = std::move(joined_after);
    }
  }

  std::vector<Change> changes;
  const bool is_aligned = before.size() == after.size();
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  for (; head < shorter; ++head) {
    if (before[head] == after[head]) continue;
    const bool is_value =
        are_values(before[head], after[head]) || is_unit(before[head], after[head], changes);
    if (!is_value && !is_aligned) break;
    changes.push_back(
        {is_value ? Change::Sort::Value : Change::Sort::Word, before[head], after[head]});
  }
  if (is_aligned) return changes;

  std::vector<Change> from_end;
  std::size_t tail = 0;
  for (; head + tail < shorter; ++tail) {
    const std::string_view mine = before[before.size() - 1 - tail];
    const std::string_view theirs = after[after.size() - 1 - tail];
    if (mine == theirs) continue;
    if (!are_values(mine, theirs)) break;
    from_end.push_back({Change::Sort::Value, mine, theirs});
  }
  changes.push_back({Change::Sort::Gap, span_of(line, before, head, before.size() - tail),
                     span_of(other, after, head, after.size() - tail)});
  changes.insert(changes.end(), from_end.rbegin(), from_end.rend());
  return changes;
}

}  // namespace offtrace::harness
