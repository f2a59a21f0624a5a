#include "fuzz/findings/finding.h"

#include <fmt/core.h>

#include "engine/diff/phpt.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

constexpr std::size_t kOutputShown = 4000;

// The fence is longer than any run of backticks inside it.
std::string fenced(std::string_view bytes, std::string_view language = "") {
  std::string text = support::printable(bytes);
  if (!text.ends_with('\n')) text += '\n';
  std::string fence = "```";
  while (support::contains(text, fence)) fence += '`';
  return fmt::format("{0}{1}\n{2}{0}\n", fence, language, text);
}

// Long outputs are shown from the line where they part.
std::string excerpt(std::string_view output, std::string_view other) {
  if (std::max(output.size(), other.size()) <= kOutputShown) return std::string(output);
  const auto parting = std::mismatch(output.begin(), output.end(), other.begin(), other.end());
  const std::size_t at = parting.first - output.begin();
  const std::size_t start =
      std::max(output.substr(0, at).rfind('\n') + 1, at - std::min(at, kOutputShown / 8));
  return fmt::format("{}{}{}", start > 0 ? "[...]\n" : "", output.substr(start, kOutputShown / 4),
                     output.size() > start + kOutputShown / 4 ? "\n[...]" : "");
}

diff::Ini all_settings(const Finding& finding) {
  diff::Ini ini = finding.reduction.best.configuration.ini;
  ini.insert(finding.common_ini.begin(), finding.common_ini.end());
  return ini;
}

}  // namespace

std::string reproducing_command(const Finding& finding) {
  const diff::TargetInfo& target = finding.target;
  std::vector<std::string> words;
  if (target.is_php) {
    for (const auto& [name, value] : target.environment) words.push_back(name + "=" + value);
    words.insert(words.end(), target.wrapper.begin(), target.wrapper.end());
    words.insert(words.end(), {target.path, "-n"});
  } else {
    words = {"offtrace", "diff"};
    words.insert(words.end(), finding.target_arguments.begin(), finding.target_arguments.end());
  }
  for (const auto& [name, value] : all_settings(finding)) {
    words.insert(words.end(), {"-d", fmt::format("{}={}", name, value)});
  }
  words.emplace_back("repro.php");
  return support::join_command(words);
}

std::string report_markdown(const Finding& finding) {
  const diff::Judgement& judgement = finding.reduction.judgement;
  const diff::Outcome& expected = judgement.reference();
  const diff::Outcome& actual = judgement.failing().outcome;

  std::string text = fmt::format("# {}: {} in {} mode\n\n", finding.id, name_of(judgement.kind),
                                 name_of(judgement.failing().configuration.mode));
  if (!finding.target.is_php) {
    text += "Found on offtrace's built-in engine. This says nothing about PHP.\n\n";
  } else if (judgement.kind == diff::Kind::Crash) {
    text += "A crash can be a security bug. Read php-src's SECURITY.md before you post this.\n\n";
  }
  text += "The following code:\n\n" + fenced(finding.reduction.best.program.source, "php");
  text += "\nRun with:\n\n" + fenced(reproducing_command(finding));
  text += "\nResulted in this output:\n\n" + fenced(excerpt(actual.output, expected.output));
  if (actual.end != diff::End::Finished || actual.exit_code != expected.exit_code) {
    text += "\nAnd ended like this:\n\n" +
            fenced(judgement.detail + "\n" + actual.errors.substr(0, kOutputShown));
  }
  text += "\nBut the interpreter prints this instead:\n\n" +
          fenced(excerpt(expected.output, actual.output));
  return text + "\nVersion:\n\n" + fenced(finding.target.name);
}

std::string as_phpt(const std::string& title, const diff::Program& program, const diff::Ini& ini) {
  diff::Phpt test = diff::Phpt::parse("--TEST--\n" + title + "\n--FILE--\n", title);
  test.set_program({program.source, ini});
  return test.text();
}

std::string regression_test(const Finding& finding) {
  const diff::Judgement& judgement = finding.reduction.judgement;
  diff::Ini ini = all_settings(finding);
  // php-src's test runner loads extensions itself, and lowers every threshold that is not given.
  ini.erase("zend_extension");
  for (const auto& [name, value] : finding.target.default_ini) {
    const bool compiles = judgement.failing().configuration.mode != diff::Mode::Optimizer;
    if (compiles && name.starts_with("opcache.jit_hot_")) ini.emplace(name, value);
  }
  const std::string title =
      fmt::format("{} agrees with the interpreter ({})",
                  name_of(judgement.failing().configuration.mode), finding.id);
  diff::Phpt test = diff::Phpt::parse(as_phpt(title, finding.reduction.best.program, ini), title);
  if (finding.target.is_php) test.set("EXTENSIONS", "opcache\n");
  test.set_expected_output(judgement.reference().output);
  return test.text();
}

}  // namespace offtrace::fuzz
