#include "harness/subject.h"

#include <fmt/core.h>

#include "support/hash.h"

namespace offtrace::harness {

std::filesystem::path Place::real_path() const {
  const std::filesystem::path path = folder / script;
  std::error_code unreadable;
  const std::filesystem::path real =
      holds_script ? canonical(path, unreadable)
                   : canonical(path.parent_path(), unreadable) / path.filename();
  return unreadable ? path : real;
}

Subject Subject::with_script(std::string text) const {
  Subject edited = *this;
  edited.script = std::move(text);
  if (edited.place) edited.place->holds_script = false;
  return edited;
}

void Subject::replace_source(const std::string& real_path, std::string text) {
  if (place && place->real_path() == real_path) {
    *this = with_script(std::move(text));
  } else {
    stand_ins[real_path] = std::move(text);
  }
}

Subject Subject::companion(std::string text, std::string_view extension) const {
  Subject other = {
      .script = std::move(text), .environment = environment, .place = place, .is_test = is_test};
  if (const auto extensions = ini.find("extension"); extensions != ini.end())
    other.ini.insert(*extensions);
  if (other.place) {
    other.place->script.replace_extension(extension);
    other.place->holds_script = false;
  }
  return other;
}

Subject Subject::detached() const {
  Subject loose = {script, ini, files, arguments, input, environment, requests};
  loose.has_real_clock = has_real_clock;
  loose.runs_without_preloading = runs_without_preloading;
  loose.has_own_settings = has_own_settings;
  loose.inherited = inherited;
  loose.web_requests = web_requests;
  loose.ignored = ignored;
  return loose;
}

bool Subject::is_lone_script() const {
  return files.empty() && arguments.empty() && input.empty() && environment.empty() &&
         requests == 1 && web_requests.empty() && php_ini.empty();
}

std::size_t Subject::size() const {
  std::size_t bytes = script.size();
  for (const auto& [name, text] : files) bytes += text.size();
  return bytes;
}

std::uint64_t Subject::hash(std::uint64_t seed) const {
  std::uint64_t hash = support::stable_hash(script, seed);
  const auto add = [&](const std::string& text) { hash = support::stable_hash(text, hash); };
  for (const auto& [name, value] : ini) add(fmt::format("{}={}", name, value));
  for (const auto& [name, text] : files) add(fmt::format("file {}={}", name, text));
  for (const std::string& argument : arguments) add("argument " + argument);
  if (!input.empty()) add("input " + input);
  for (const auto& [name, value] : environment) add(fmt::format("variable {}={}", name, value));
  if (requests != 1) add(fmt::format("requests {}", requests));
  for (const auto& [name, value] : inherited) add(fmt::format("php.ini {}={}", name, value));
  if (!web_requests.empty()) add(text_of(web_requests));
  for (const Pattern& pattern : ignored) add("ignore " + pattern.text());
  if (has_real_clock) add("real clock");
  if (runs_without_preloading) add("runs without preloading");
  if (!prelude.empty()) add("prelude " + prelude);
  for (const std::string& path : uncached) add("uncached " + path);
  for (const auto& [path, text] : stand_ins) add(fmt::format("stand-in {}={}", path, text));
  if (place) add(fmt::format("place {} {}", place->folder.native(), place->script.native()));
  return hash;
}

}  // namespace offtrace::harness
