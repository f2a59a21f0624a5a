#include "harness/oracle/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "support/text.h"

namespace offtrace::harness {

Subject quietened(Subject subject, const Judgement& divergence) {
  constexpr std::size_t kLongest = 2000;  // PCRE2 refuses a pattern that is far longer
  const Difference parting =
      divergence.differences.empty() ? Difference() : divergence.differences.front();
  std::set<std::string> added;
  for (const std::string& line : divergence.noisy_lines) {
    if (line.empty() || line.size() > kLongest) continue;
    Pattern like = Pattern::like_line(line);
    const bool hides_bug =
        like.matches(parting.expected.value_or("")) || like.matches(parting.actual.value_or(""));
    if (!hides_bug && added.insert(like.text()).second) subject.ignored.push_back(std::move(like));
  }
  return subject;
}

std::vector<std::string> loaded_files(Target& target, Subject subject, const Limits& limits) {
  subject.prelude += at_end_of_request(
      R"(offtrace_note(implode("\0", array_diff(get_included_files(), [__FILE__])) . "\0");)");
  const std::string notes = target.run(subject, {}, {.limits = limits}).notes;
  std::vector<std::string> paths;
  std::set<std::string_view> seen = {""};
  const std::string starter =
      subject.other_command.empty() ? "" : subject.place.value().real_path();
  seen.insert(starter);
  for (const std::string_view path : support::split(notes, '\0')) {
    if (seen.insert(path).second) paths.emplace_back(path);
  }
  return paths;
}

Subject starting(std::vector<std::string> command) {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), php_literal);
  Subject subject = {
      fmt::format("<?php exit(proc_close(proc_open([{}], [STDIN, STDOUT, STDERR], $pipes)));\n",
                  support::join(words, ", "))};
  subject.place = {std::filesystem::current_path(), "offtrace-command.php"};
  subject.is_command = true;
  subject.other_command = std::move(command);
  return subject;
}

bool is_php_program(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (text.starts_with("#!")) return support::contains(first_line, "php");
  if (text.starts_with("\177ELF")) return false;
  // A phar may be compressed as a whole, and then shows no tag.
  const bool is_archive =
      text.starts_with("\x1f\x8b") || text.starts_with("BZh") || text.starts_with("PK\3\4");
  return is_archive || Pattern(R"((?i)<\?(?:php|=|\s))").matches(text);
}

std::vector<std::string_view> messages_in(const Outcome& outcome) {
  std::vector<std::string_view> messages;
  for (const auto& [server, text] : outcome.sent)
    std::ranges::copy(support::split_lines(text), std::back_inserter(messages));
  return messages;
}

std::string php_literal(std::string_view text) {
  return "'" + support::replace_all(support::replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

// The inner one comes after those of the program.
std::string at_end_of_request(std::string_view code) {
  return fmt::format(
      "register_shutdown_function(fn () => register_shutdown_function(function () {{ {} }}));\n",
      code);
}

}  // namespace offtrace::harness
