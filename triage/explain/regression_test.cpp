#include "triage/explain/regression_test.h"

#include <algorithm>

#include "engine/syntax/lexer.h"
#include "harness/phpt/phpt.h"
#include "support/text.h"

namespace offtrace::triage {
namespace {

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

std::string regression_test(const Bug& bug) {
  harness::Phpt test = bug.test;
  test.set("TEST", support::replace_all(support::printable(title_of(bug)), "\n", " "));
  test.set("FILE", with_closing_tag(*test.find("FILE")));
  test.set_expected_output(bug.reduction.judgement.reference().output);
  return test.text();
}

}  // namespace offtrace::triage
