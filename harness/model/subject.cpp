#include "harness/model/subject.h"

#include "support/hash.h"
#include "support/random.h"

namespace offtrace::harness {
namespace {

// Each length goes in too, so that no text can move from one field to the next unnoticed.
template <typename Value, typename... Rest>
std::uint64_t hash_of(std::uint64_t hash, const Value& value, const Rest&... rest) {
  if constexpr (std::is_integral_v<Value>) {
    hash = support::derive_seed(hash, value);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    hash = support::stable_hash(value, hash_of(hash, value.size()));
  } else if constexpr (requires { value.first; }) {
    hash = hash_of(hash, value.first, value.second);
  } else {
    for (const auto& element : value) hash = hash_of(hash, element);
    hash = hash_of(hash, value.size());
  }
  if constexpr (sizeof...(rest) > 0) hash = hash_of(hash, rest...);
  return hash;
}

}  // namespace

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
  Subject other(std::move(text));
  other.environment = environment;
  other.place = place;
  other.is_test = is_test;
  if (const auto extensions = ini.find("extension"); extensions != ini.end())
    other.ini.insert(*extensions);
  if (other.place) {
    other.place->script.replace_extension(extension);
    other.place->holds_script = false;
  }
  return other;
}

Subject Subject::detached() const {
  Subject loose = *this;
  static_cast<Experiment&>(loose) = {};
  loose.place.reset();
  loose.is_test = loose.is_command = false;
  loose.cleanup.clear();
  loose.other_command.clear();
  loose.php_ini.clear();
  return loose;
}

bool Subject::is_lone_script() const {
  return files.empty() && arguments.empty() && input.empty() && environment.empty() &&
         requests == 1 && web_requests.empty() && php_ini.empty() && !servers;
}

std::size_t Program::size() const {
  std::size_t bytes = script.size();
  for (const auto& [name, text] : files) bytes += text.size();
  return bytes;
}

// Each part is taken apart by name, so a new field does not compile until it is hashed too.
std::uint64_t Subject::hash(std::uint64_t seed) const {
  const auto& [script, files] = static_cast<const Program&>(*this);
  const auto& [ini, arguments, input, environment, requests, place, is_test, cleanup,
               has_real_clock, has_own_settings, is_command, other_command, runs_without_preloading,
               php_ini, inherited, web_requests, locked, ignored, workers, servers] =
      static_cast<const Deployment&>(*this);
  const auto& [prelude, fakes, uncached, stand_ins, homes, hides_sent] =
      static_cast<const Experiment&>(*this);

  const Place where = place.value_or(Place());
  std::vector<std::string> patterns = {text_of(web_requests)};
  for (const Pattern& pattern : ignored) patterns.push_back(pattern.text());
  // Without any, a subject keeps the name that earlier releases gave it.
  if (!locked.empty()) seed = hash_of(seed, locked);
  if (workers > 1 || servers || !homes.empty())
    seed = hash_of(seed, workers, servers != nullptr, homes, hides_sent);
  for (const WebRequest& request : web_requests) {
    if (request.repeats) seed = hash_of(seed, *request.repeats);
  }
  return hash_of(seed, script, files, ini, arguments, input, environment, requests,
                 where.folder.native(), where.script.native(), where.holds_script, is_test, cleanup,
                 has_real_clock, has_own_settings, is_command, other_command,
                 runs_without_preloading, php_ini.native(), inherited, patterns, prelude,
                 static_cast<unsigned>(fakes), uncached, stand_ins);
}

}  // namespace offtrace::harness
