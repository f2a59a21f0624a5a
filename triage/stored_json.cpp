#include "triage/stored_json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/files.h"

namespace offtrace::triage {

void read_stored(const std::filesystem::path& path, const std::function<void(Json&)>& take) {
  // To open a pipe would block.
  if (std::error_code missing; std::filesystem::is_other(path, missing))
    throw support::Error(path.string() + " is not a plain file");
  read_stored_text(support::read_file(path), path, take);
}

void read_stored_text(std::string_view text, const std::filesystem::path& path,
                      const std::function<void(Json&)>& take) {
  if (text.empty()) throw support::Error(path.string() + " is damaged: it is empty");
  try {
    Json json = Json::parse(text);
    if (const int format = json.at("format"); format > kFormat) {
      throw NewerFormat(
          fmt::format("{} has format {}, and this offtrace reads formats up to {}; use a newer one",
                      path.string(), format, kFormat));
    }
    take(json);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();  // starts with the library's code, in brackets
    throw support::Error(fmt::format("{} is damaged, or not offtrace's: {}", path.string(),
                                     cause.substr(cause.find(' ') + 1)));
  }
}

void write_stored(const std::filesystem::path& path, const Json& fields, int indent) {
  Json json = {{"format", kFormat}};
  json.update(fields);
  support::write_file(path, json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n");
}

// `is_php` tells offtrace's own two families apart, so only another needs its name.
Json family_json(const harness::Family& family) {
  Json json = {{"is_php", family == harness::Family::php()}};
  if (read_family(json) != family) json["family"] = family.name;
  return json;
}

harness::Family read_family(const Json& target) {
  if (target.contains("family")) return harness::Family::named(target["family"]);
  return target.at("is_php") ? harness::Family::php() : harness::Family::built_in();
}

}  // namespace offtrace::triage
