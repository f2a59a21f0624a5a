// Reads and writes the first-line comment.
#include "reducers/passes/settings.h"

#include <sstream>

#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"

namespace offtrace::reducers {

harness::Ini settings_in_comment(const std::string& source) {
  const std::string_view comment = syntax::lex(source).settings;
  std::istringstream words{std::string(comment.substr(comment.find(':') + 1))};
  harness::Ini settings;
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    settings[word.substr(0, equals)] = word.substr(equals + 1);
  }
  return settings;
}

void set_settings_in_comment(harness::Subject& subject, const harness::Ini& settings) {
  if (settings == settings_in_comment(subject.script)) return;
  syntax::Node file = syntax::parse(subject.script);
  file.text = settings.empty() ? "" : "offtrace:";
  for (const auto& [key, value] : settings)
    file.text.append(" ").append(key).append("=").append(value);
  subject = subject.with_script(syntax::print(file));
}

Reproducer at_defaults(const harness::TargetProfile& profile, Reproducer reproducer) {
  std::erase_if(reproducer.configuration.ini,
                [&](const auto& setting) { return !profile.is_switch(setting.first); });
  reproducer.configuration = profile.with_mode_by_name(reproducer.configuration);
  set_settings_in_comment(reproducer.subject, {});
  return reproducer;
}

}  // namespace offtrace::reducers
