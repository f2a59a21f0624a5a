#include "harness/phpt/subject_json.h"

#include <nlohmann/json.hpp>

#include "support/text.h"

namespace offtrace::harness {

Json bytes_json(const std::string& bytes) {
  if (support::valid_utf8(bytes) == bytes) return bytes;
  return std::vector<unsigned char>(bytes.begin(), bytes.end());
}

std::string read_bytes(const Json& json) {
  if (json.is_string()) return json;
  const std::vector<unsigned char> bytes = json;
  return {bytes.begin(), bytes.end()};
}

Json surroundings_json(const Subject& subject) {
  Json json = Json::object();
  for (const auto& [name, text] : subject.files) json["files"][name] = bytes_json(text);
  for (const std::string& word : subject.arguments) json["arguments"].push_back(bytes_json(word));
  if (!subject.input.empty()) json["stdin"] = bytes_json(subject.input);
  for (const auto& [name, value] : subject.environment) json["env"][name] = bytes_json(value);
  if (subject.requests != 1) json["requests"] = subject.requests;
  if (subject.workers != 1) json["workers"] = subject.workers;
  if (!subject.web_requests.empty())
    json["request_list"] = bytes_json(text_of(subject.web_requests));
  for (const auto& [name, value] : subject.inherited) json["php_ini"][name] = bytes_json(value);
  for (const Pattern& line : subject.ignored) json["ignore"].push_back(bytes_json(line.text()));
  if (subject.place) {
    json["folder"] = bytes_json(subject.place->folder);
    json["script"] = bytes_json(subject.place->script);
  }
  for (const std::string& name : subject.locked) json["locked"].push_back(bytes_json(name));
  if (subject.is_test) json["is_test"] = true;
  if (subject.has_real_clock) json["has_real_clock"] = true;
  if (subject.runs_without_preloading) json["runs_without_preloading"] = true;
  return json;
}

void read_surroundings(const Json& json, Subject& subject) {
  const auto pairs = [&](const char* field) {
    const Json object = json.value(field, Json::object());
    std::map<std::string, std::string> read;
    for (const auto& [name, value] : object.items()) read[name] = read_bytes(value);
    return read;
  };
  subject.files = pairs("files");
  subject.environment = pairs("env");
  subject.arguments.clear();
  for (const Json& word : json.value("arguments", Json::array()))
    subject.arguments.push_back(read_bytes(word));
  subject.input = read_bytes(json.value("stdin", Json("")));
  subject.requests = json.value("requests", 1U);
  subject.workers = json.value("workers", 1U);
  if (json.contains("request_list"))
    subject.web_requests = read_stored_requests(read_bytes(json["request_list"]));
  subject.inherited = pairs("php_ini");
  subject.ignored.clear();
  for (const Json& regex : json.value("ignore", Json::array()))
    subject.ignored.emplace_back(read_bytes(regex));
  subject.locked.clear();
  for (const Json& name : json.value("locked", Json::array()))
    subject.locked.insert(read_bytes(name));
  subject.is_test = json.value("is_test", false);
  subject.has_real_clock = json.value("has_real_clock", false);
  subject.runs_without_preloading = json.value("runs_without_preloading", false);
  // On another machine, the program has to do without its folder.
  std::error_code missing;
  if (json.contains("folder") && std::filesystem::is_directory(read_bytes(json["folder"]), missing))
    subject.place = {read_bytes(json["folder"]), read_bytes(json.at("script"))};
}

}  // namespace offtrace::harness
