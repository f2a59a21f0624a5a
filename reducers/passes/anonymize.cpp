// Replaces each of the user's words that is left, everywhere at once, where the bug allows.
#include <fmt/core.h>

#include <set>

#include "reducers/passes/passes.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// Shorter ones are those that the passes give.
constexpr std::size_t kShortestWord = 3;

bool is_word(const Site& site) {
  const std::string& text = site.node.text;
  const bool is_named = site.is(Kind::Name) || site.is(Kind::Identifier) ||
                        site.is(Kind::Constant) || site.is(Kind::Namespace);
  const bool is_text =
      (site.is(Kind::String) || site.is(Kind::InlineHtml)) && !text.ends_with(".inc");
  return (is_named || is_text) && text.size() >= kShortestWord && !site.is_in(Kind::Call);
}

}  // namespace

bool anonymize(Search& search) {
  std::set<std::string> words;
  for (const Site& site : search.outline()) {
    if (!is_word(site)) continue;
    // Each part of a qualified name is a word.
    if (site.is(Kind::String) || site.is(Kind::InlineHtml)) {
      words.insert(site.node.text);
      continue;
    }
    for (const std::string_view part : support::split(site.node.text, '\\')) {
      if (part.size() >= kShortestWord) words.emplace(part);
    }
  }
  int replaced = 0;
  for (const std::string& word : words) {
    const std::string stand_in = fmt::format("w{}", replaced + 1);
    replaced += static_cast<int>(search.choose([&](Rewrite& rewrite) {
      for (const Site& site : search.outline()) {
        const std::string text = "\\" + site.node.text + "\\";
        const std::string renamed =
            support::replace_all(text, "\\" + word + "\\", "\\" + stand_in + "\\");
        if (renamed != text) rewrite.rename(site.node, renamed.substr(1, renamed.size() - 2));
      }
    }));
  }
  return replaced > 0;
}

}  // namespace offtrace::reducers
