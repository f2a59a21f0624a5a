#include "reducers/application/survivors.h"

#include <fmt/core.h>

#include <set>

#include "engine/syntax/printer.h"
#include "reducers/detach.h"
#include "reducers/names.h"
#include "reducers/source.h"

namespace offtrace::reducers {
namespace {

constexpr std::size_t kLongestPlainText = 3;

void collect_literals(const std::string& text, const harness::Subject& subject,
                      std::set<std::string>& found) {
  const Source source(text);
  for (const Site& site : source.outline()) {
    const std::string& word = site.node.text;
    const bool is_number = site.is(Kind::Integer) || site.is(Kind::Float);
    const bool is_name =
        (declared_by(site) || mentions_variable(site) || site.is(Kind::Namespace)) &&
        !word.starts_with("__");
    if ((site.is(Kind::String) || site.is(Kind::InlineHtml)) && !word.empty() &&
        !subject.files.contains(word))
      found.insert(syntax::print(build::string(word)));
    if ((is_number || is_name) && word.size() > kLongestPlainText) found.insert(word);
  }
}

std::set<std::string> literals_in_code(const harness::Subject& subject) {
  std::set<std::string> found;
  collect_literals(subject.script, subject, found);
  for (const auto& [name, text] : subject.files) collect_literals(text, subject, found);
  return found;
}

}  // namespace

std::vector<std::string> given_literals(const harness::TargetProfile& profile,
                                        const Reproducer& reproducer) {
  const harness::Subject& subject = reproducer.subject;
  std::vector<std::string> given = subject.arguments;
  for (const harness::Ini& pairs : {settings_given_to(profile, subject), subject.environment}) {
    for (const auto& [name, value] : pairs) given.push_back(fmt::format("{}={}", name, value));
  }
  for (const auto& [name, value] : reproducer.configuration.ini) {
    if (!profile.is_switch(name)) given.push_back(fmt::format("{}={}", name, value));
  }
  for (const harness::Pattern& pattern : subject.ignored) given.push_back(pattern.text());
  if (!subject.input.empty()) given.push_back(subject.input);
  if (!subject.web_requests.empty()) given.push_back(text_of(subject.web_requests));
  if (subject.place) given.push_back(subject.place->real_path());
  std::set<std::string> found = literals_in_code(subject);
  // Each starts with its quote.
  std::erase_if(found,
                [](const std::string& each) { return each.find('/') != 1 || each == "'/'"; });
  for (std::string& text : given) found.insert(syntax::print(build::string(std::move(text))));
  return {found.begin(), found.end()};
}

std::vector<std::string> surviving_literals(const harness::TargetProfile& profile,
                                            const Reproducer& reproducer) {
  std::set<std::string> found = literals_in_code(reproducer.subject);
  for (std::string& given : given_literals(profile, reproducer)) found.insert(std::move(given));
  return {found.begin(), found.end()};
}

}  // namespace offtrace::reducers
