// Reads and writes the first-line comment, and tells switches from tuning.
#include "reducers/passes/settings.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"

namespace offtrace::reducers {

diff::Ini settings_in_comment(const std::string& source) {
  const std::string_view comment = syntax::lex(source).settings;
  std::istringstream words{std::string(comment.substr(comment.find(':') + 1))};
  diff::Ini settings;
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    settings[word.substr(0, equals)] = word.substr(equals + 1);
  }
  return settings;
}

void set_settings_in_comment(diff::Program& program, const diff::Ini& settings) {
  if (settings == settings_in_comment(program.source)) return;
  syntax::Node file = syntax::parse(program.source);
  file.text = settings.empty() ? "" : "offtrace:";
  for (const auto& [key, value] : settings)
    file.text.append(" ").append(key).append("=").append(value);
  program = {.source = syntax::print(file), .ini = program.ini};
}

Reproducer at_defaults(Reproducer reproducer) {
  std::erase_if(reproducer.configuration.ini,
                [](const auto& setting) { return !is_switch(setting.first); });
  name_jit_mode(reproducer.configuration);
  set_settings_in_comment(reproducer.program, {});
  return reproducer;
}

bool is_switch(const std::string& key) {
  constexpr std::array<std::string_view, 6> kSwitches = {
      "zend_extension",     "opcache.enable",
      "opcache.enable_cli", "opcache.file_update_protection",
      "opcache.jit",        "opcache.jit_buffer_size"};
  return std::find(kSwitches.begin(), kSwitches.end(), key) != kSwitches.end();
}

void name_jit_mode(diff::Configuration& configuration) {
  const auto jit = configuration.ini.find("opcache.jit");
  if (jit != configuration.ini.end() && configuration.mode != diff::Mode::Optimizer) {
    jit->second = name_of(configuration.mode);
  }
}

}  // namespace offtrace::reducers
