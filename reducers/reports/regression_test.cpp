#include "reducers/reports/regression_test.h"

#include <algorithm>

#include "engine/diff/phpt.h"
#include "engine/syntax/lexer.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// run-tests.php replaces PHP's defaults for these, unless the test names them.
bool is_set_by_runner(std::string_view name) {
  return name.starts_with("opcache.jit_hot_") || name == "opcache.jit_max_root_traces" ||
         name == "opcache.jit_max_side_traces" || name == "opcache.jit_max_exit_counters";
}

// php-src's tests end their code with a closing tag.
std::string with_closing_tag(const std::string& source) {
  using syntax::Tag;
  const std::vector<syntax::Token> tokens = syntax::lex(source).tokens;
  const bool is_plain = std::ranges::none_of(tokens, [](const syntax::Token& token) {
    return token.tag == Tag::InlineHtml || token.tag == Tag::CloseTag ||
           token.tag == Tag::HaltCompiler;
  });
  return is_plain && source.ends_with('\n') ? source + "?>\n" : source;
}

}  // namespace

diff::Ini settings_for_test(const diff::Configuration& configuration, const diff::Ini& common_ini,
                            const diff::TargetInfo& target) {
  diff::Ini ini = configuration.ini;
  ini.insert(common_ini.begin(), common_ini.end());
  ini.erase("zend_extension");  // the runner loads what --EXTENSIONS-- names
  if (configuration.mode == diff::Mode::Optimizer) return ini;
  for (const auto& [name, value] : target.default_ini) {
    if (is_set_by_runner(name)) ini.try_emplace(name, value);
  }
  return ini;
}

std::string regression_test(const Bug& bug) {
  const Reproducer& reproducer = bug.reduction.best;
  diff::Phpt test = diff::Phpt::parse("--TEST--\n--FILE--\n", "repro.phpt");
  test.set("TEST", support::replace_all(support::printable(title_of(bug)), "\n", " "));
  if (bug.target.is_php) test.set("EXTENSIONS", "opcache");
  test.set_program({with_closing_tag(reproducer.program.source),
                    settings_for_test(reproducer.configuration, bug.common_ini, bug.target)});
  test.set_expected_output(bug.reduction.judgement.reference().output);
  return test.text();
}

}  // namespace offtrace::reducers
