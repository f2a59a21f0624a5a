#include "harness/oracle/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "harness/oracle/commands.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using Runs = std::span<const Run>;

Doubt fails_anyway(std::string_view words, std::string_view hint = {}) {
  constexpr std::size_t kShown = 300;
  return {Reason::FailsAnyway, fmt::format("{}{}", words.substr(0, kShown), hint)};
}

Doubt fails_with(std::string_view fatal_errors) {
  const std::string_view error = support::split_lines(fatal_errors).back();
  const bool lacks =
      support::contains(error, "undefined function") || support::contains(error, "\" not found");
  return fails_anyway(error, lacks ? " (is an extension missing?)" : "");
}

std::optional<Doubt> is_php(const Subject& subject, const Outcome& reference) {
  // A test may be of what php does with text.
  if (!subject.place || subject.is_test) return std::nullopt;
  // As it is with short tags that are switched off.
  const bool is_echoed =
      support::contains(reference.output, "<?") && subject.script.ends_with(reference.output);
  if (is_php_program(subject.script) && !is_echoed) return std::nullopt;
  return Doubt{Reason::NoWork, "php finds no code in it, and only prints its text"};
}

std::optional<Doubt> requests_were_served(Runs runs, const GotHot& got_hot) {
  const Outcome& reference = runs.front().outcome;
  const auto cut = std::ranges::find(reference.replies, 0, &Reply::status);
  if (cut != reference.replies.end())
    return Doubt{Reason::NoWork, fmt::format("{} got no whole reply", cut->request)};
  if (!std::ranges::all_of(reference.replies, &Reply::is_error)) {
    const auto has_page = [](const Reply& reply) {
      return reply.status < 300 && !reply.is_error();
    };
    if (std::ranges::any_of(reference.replies, has_page) || got_hot()) return std::nullopt;
    return Doubt{Reason::NoWork, "every request is sent elsewhere before any code gets hot"};
  }
  if (!reference.fatal_errors.empty()) return fails_with(reference.fatal_errors);
  return fails_anyway("every reply is an error");
}

std::optional<Doubt> command_got_to_work(Runs runs, const GotHot& got_hot) {
  const Outcome& reference = runs.front().outcome;
  const Audit* audit = audit_in(runs);
  // A suite with a failing test has run the others, even if that test's own process died.
  const std::size_t deaths = support::split_lines(reference.fatal_errors).size();
  if (deaths > 0 && (reference.exit_code == 255 || (audit != nullptr && deaths >= audit->requests)))
    return fails_with(reference.fatal_errors);
  if (reference.exit_code == 0 ||
      (reference.exit_code != 255 && !support::trim(reference.output).empty() && got_hot()))
    return std::nullopt;
  const std::string_view said =
      support::trim(reference.errors.empty() ? reference.output : reference.errors);
  return fails_anyway(fmt::format("it exits with {}{}{}", reference.exit_code,
                                  said.empty() ? "" : ": ", said.substr(0, said.find('\n'))));
}

std::optional<Doubt> work_was_done(const Subject& subject, Runs runs, const GotHot& got_hot) {
  const Outcome& reference = runs.front().outcome;
  if (!reference.replies.empty()) {
    if (auto doubt = requests_were_served(runs, got_hot)) return doubt;
  } else if (subject.is_command) {
    if (auto doubt = command_got_to_work(runs, got_hot)) return doubt;
    // A shell script goes on after a php that has failed, and a pipe hides its status.
    if (!subject.other_command.empty() && reference.exit_code == 0 &&
        reference.has_only_failing_phps)
      return fails_anyway("it exits with 0, but each php that it starts fails");
  }
  if (reference.has_read_input && subject.input.empty() && !subject.is_test &&
      support::has_unread_standard_input())
    return Doubt{
        Reason::FailsOnlyHere,
        "it reads its standard input, which is empty; --stdin - passes on that of offtrace"};
  return is_php(subject, reference);
}

// Not the letters of a hash or of base64, which come with digits or in mixed case.
void add_words(std::string_view text, std::set<std::string_view>& words) {
  if (text.find('\0') != std::string_view::npos) return;
  const auto is_in_token = [](unsigned char each) {
    return std::isalnum(each) != 0 || each == '+' || each == '/' || each == '%';
  };
  const char* end = text.data() + text.size();
  const auto is_small = [](char each) { return each >= 'a' && each <= 'z'; };
  for (const char* next = text.data(); next != end;) {
    const char* start = std::find_if(next, end, is_in_token);
    next = std::find_if_not(start, end, is_in_token);
    if (next - start >= 3 && std::isalpha(static_cast<unsigned char>(*start)) != 0 &&
        std::all_of(start + 1, next, is_small))
      words.emplace(start, next);
  }
}

std::set<std::string_view> words_of(const Outcome& outcome) {
  std::set<std::string_view> words;
  add_words(outcome.output, words);
  add_words(outcome.errors, words);
  for (const auto& [path, file] : outcome.files) add_words(file.contents, words);
  return words;
}

}  // namespace

bool does_same_work(const Outcome& one, const Outcome& other) {
  return one.end == other.end && one.exit_code == other.exit_code && one.replies == other.replies &&
         one.files.size() == other.files.size() &&
         (one.output.find('\0') != std::string::npos ||
          std::ranges::count(one.output, '\n') == std::ranges::count(other.output, '\n')) &&
         words_of(one) == words_of(other);
}

Doubt doubt_about(const Outcome& outcome) {
  const auto reason = [&] {
    switch (outcome.end) {
      case End::SyntaxError: return Reason::SyntaxError;
      case End::Unsupported: return Reason::Unsupported;
      case End::Contained: return Reason::Contained;
      case End::Unavailable: return Reason::JitUnavailable;
      case End::NotStarted: return Reason::NoWork;
      case End::CheckFailed:
      case End::Crashed: return Reason::ReferenceCrashed;
      default: return Reason::LimitExceeded;
    }
  };
  return {reason(), outcome.message, outcome.line};
}

const Audit* audit_in(Runs runs) {
  const auto found =
      std::ranges::find_if(runs, [](const Run& run) { return run.outcome.audit.has_value(); });
  return found == runs.end() ? nullptr : &found->outcome.audit.value();
}

std::optional<Doubt> missing_evidence(const Subject& subject, const TargetInfo& target, Runs runs,
                                      const GotHot& got_hot) {
  if (runs.front().outcome.end != End::Finished) return doubt_about(runs.front().outcome);
  std::vector<Doubt> doubts;
  for (const Run& run : runs) {
    const Outcome& outcome = run.outcome;
    doubts.insert(doubts.end(), outcome.gaps.begin(), outcome.gaps.end());
    // Any other end is a difference, which has been challenged.
    if (outcome.end == End::Unavailable || outcome.end == End::NotStarted)
      doubts.push_back(doubt_about(outcome));
  }
  if (auto doubt = work_was_done(subject, runs, got_hot)) doubts.push_back(std::move(*doubt));
  if (const Audit* audit = audit_in(runs)) {
    doubts.insert(doubts.end(), audit->gaps.begin(), audit->gaps.end());
  } else if (target.needs_audit || runs.size() == 1) {
    doubts.push_back({Reason::JitUnavailable, "no run has shown that opcache was on"});
  }
  const auto first =
      std::ranges::min_element(doubts, {}, [](const Doubt& doubt) { return row_of(doubt.reason); });
  return first == doubts.end() ? std::nullopt : std::optional(*first);
}

std::vector<Omission> omissions_in(const Subject& subject, const TargetProfile& target, Runs runs) {
  std::vector<Omission> all = target.omissions(subject);
  for (const Pattern& pattern : subject.ignored)
    all.push_back({"the lines that match " + pattern.text(), "--ignore names them"});
  if (!runs.empty()) {
    const std::vector<Omission>& of_reference = runs.front().outcome.left_out;
    all.insert(all.end(), of_reference.begin(), of_reference.end());
  }
  if (const Audit* audit = audit_in(runs))
    all.insert(all.end(), audit->left_out.begin(), audit->left_out.end());
  return all;
}

}  // namespace offtrace::harness
