#include "triage/experiments/exposure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <set>
#include <utility>

#include "support/text.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

bool is_decimal_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

// Runs of letters and digits. A number's point and the sign of its exponent are part of it.
std::set<std::string> words_of(std::string_view text) {
  std::set<std::string> words;
  std::string word;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : ' ';
    const bool is_in_number =
        !word.empty() && is_decimal_digit(word[0]) && at + 1 < text.size() &&
        is_decimal_digit(text[at + 1]) &&
        (letter == '.' || ((letter == '+' || letter == '-') && std::tolower(word.back()) == 'e'));
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || is_in_number) {
      word += letter;
    } else if (!word.empty()) {
      words.insert(std::exchange(word, {}));
    }
  }
  return words;
}

std::optional<long double> number_in(const std::string& word) {
  if (!is_decimal_digit(word[0])) return std::nullopt;
  char* end = nullptr;
  const long double number = std::strtold(word.c_str(), &end);
  if (*end != '\0') return std::nullopt;
  return number;
}

// An address may have been cut short, scaled or negated, so this asks what a number is not: small,
// or close to one that the program has a use for.
bool is_out_of_place(long double number, const std::set<long double>& usual) {
  if (number != 0 && number < tuning::kSmallestPlainFloat) return !usual.contains(number);
  const auto nearest = usual.lower_bound(number - tuning::kLargestPlainError);
  return nearest == usual.end() || *nearest > number + tuning::kLargestPlainError;
}

bool is_hexadecimal(unsigned char letter) {
  return std::isxdigit(letter) != 0;
}

// MD5, SHA-1 or SHA-256. Any wrong value changes one, and one of an address varies in the reruns.
bool is_digest(const std::string& word) {
  return (word.size() == 32 || word.size() == 40 || word.size() == 64) &&
         std::ranges::all_of(word, is_hexadecimal);
}

// Such as hexadecimal or Base64.
bool is_encoded(const std::string& word) {
  const auto are_capitals = [](unsigned char one, unsigned char next) {
    return std::isupper(one) != 0 && std::isupper(next) != 0;
  };
  const bool is_jumbled =
      std::ranges::adjacent_find(word, are_capitals) != word.end() &&
      std::ranges::any_of(word, [](unsigned char letter) { return std::islower(letter) != 0; });
  return word.size() >= tuning::kShortestEncodedAddress &&
         (is_jumbled || std::ranges::any_of(word, is_decimal_digit) ||
          std::ranges::all_of(word, is_hexadecimal));
}

// Stored outputs have some bytes spelled out as \xNN already, so all are compared in that form.
std::set<std::string> raw_bytes_in(std::string_view output) {
  const std::string text = support::printable(output);
  std::set<std::string> bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "\\x") == 0) bytes.insert(text.substr(at, 4));
    if (static_cast<unsigned char>(text[at]) >= 0x80) bytes.insert(text.substr(at, 1));
  }
  return bytes;
}

}  // namespace

bool can_show_memory(const harness::Family& family, harness::Kind kind) {
  return family.keeps_crashes_private() &&
         (kind == harness::Kind::Output || kind == harness::Kind::Diagnostic);
}

Exposure exposure_in(std::string_view wrong, std::string_view innocent) {
  if (!std::ranges::includes(raw_bytes_in(innocent), raw_bytes_in(wrong)))
    return {"holds raw bytes that the right one lacks"};
  const std::set<std::string> known = words_of(innocent);
  // Wrong arithmetic often ends at one of the limits of an integer.
  std::set<long double> usual = {0, std::ldexp(1.0L, 31), std::ldexp(1.0L, 32),
                                 std::ldexp(1.0L, 63), std::ldexp(1.0L, 64)};
  for (const std::string& word : known) usual.insert(number_in(word).value_or(0));
  for (const std::string& word : words_of(wrong)) {
    if (known.contains(word) || is_digest(word)) continue;
    const std::optional<long double> number = number_in(word);
    if (number ? is_out_of_place(*number, usual) : is_encoded(word))
      return {"holds a value that could be an address"};
  }
  return {};
}

Exposure exposure_by_rerunning(harness::Target& target, const harness::Subject& subject,
                               const harness::Judgement& divergence, harness::Limits limits,
                               int reruns) {
  if (!can_show_memory(target.info().family, divergence.kind)) return {};
  limits.timeout += tuning::kPatienceForRerun;
  const harness::Run& wrong = divergence.failing();
  const auto repeats = [&](const harness::Subject& again) {
    return same_behaviour(wrong.outcome, target.run(again, wrong.configuration,
                                                    {.limits = limits, .fresh_process = true}));
  };
  // With malloc() every block moves, even where addresses are not randomized, and glibc fills
  // those that are new or freed with a pattern.
  harness::Subject disturbed = subject;
  disturbed.environment["USE_ZEND_ALLOC"] = "0";
  disturbed.environment["USE_TRACKED_ALLOC"] = "1";
  disturbed.environment["MALLOC_PERTURB_"] = "165";
  for (int rerun = 0; rerun < reruns; ++rerun) {
    if (!repeats(disturbed))
      return {repeats(subject) ? "changes with the allocator" : "varies from process to process"};
  }
  return {};
}

Exposure find_exposure(harness::Target& target, const harness::Subject& subject,
                       const harness::Judgement& divergence, const harness::Limits& limits) {
  if (!can_show_memory(target.info().family, divergence.kind)) return {};
  const harness::Outcome& wrong = divergence.failing().outcome;
  const harness::Outcome& right = divergence.reference();
  const Exposure by_looks =
      exposure_in(wrong.output + "\n" + wrong.errors,
                  fmt::format("{}\n{}\n{}", right.output, right.errors, subject.script));
  return by_looks.shows_memory() ? by_looks
                                 : exposure_by_rerunning(target, subject, divergence, limits,
                                                         tuning::kRerunsForExposure);
}

std::string security_risk(const harness::Family& family, harness::Kind kind,
                          const Exposure& exposure) {
  if (!family.keeps_crashes_private()) return {};
  if (kind != harness::Kind::Crash && !exposure.shows_memory()) return {};
  return fmt::format(
      "{} If it takes code that was built for it, as a fuzzer's is, php-src treats it as an "
      "ordinary bug, to be filed in public. If a real application can run into it, it may be a "
      "security bug, to be reported in private.",
      kind == harness::Kind::Crash
          ? "PHP crashes."
          : fmt::format("This may show PHP's memory: the wrong output {}.", exposure.reason));
}

}  // namespace offtrace::triage
