#include "triage/store/witness_json.h"

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "triage/store/subject_json.h"

namespace offtrace::triage {
namespace {

// As one string, since a list of a thousand numbers would bury the rest of a finding.json.
std::string edges_text(const harness::Edges& edges) {
  return Json(edges).dump();
}

}  // namespace

Json signature_json(const Signature& signature, const std::string& setup) {
  Json json = {{"version", kSignatureVersion},
               {"text", signature.summary},
               {"setup", setup},
               {"of_crash", signature.of_crash},
               {"of_line", signature.of_line},
               {"assertion", signature.assertion},
               {"key", signature.key},
               {"traits", signature.traits}};
  const Cures& cures = signature.cures;
  if (cures.code_id.empty()) return json;
  Json found = Json::array();
  for (const Cure& cure : cures.found) found.push_back({cure.edge, cure.share});
  json["cures"] = {
      {"code_id", cures.code_id}, {"found", found.dump()}, {"in_vain", edges_text(cures.in_vain)}};
  return json;
}

void read_signature(const Json& json, Witness& witness) {
  Signature& signature = witness.signature;
  signature.summary = json.value("text", signature.summary);
  signature.key = json.value("key", "");
  signature.traits = json.value("traits", signature.traits);
  if (json.value("version", 0) != kSignatureVersion) {
    // Its cures cannot be compared with any, and its traits were not to be trusted without them.
    if (json.contains("cures")) signature.key += json.at("cures").dump();
    return;
  }
  signature.cures.code_id = json.value(Json::json_pointer("/cures/code_id"), "");
  witness.setup = json.at("setup");
  signature.of_crash = json.at("of_crash");
  signature.of_line = json.at("of_line");
  signature.assertion = json.at("assertion");
  if (signature.cures.code_id.empty()) return;
  const auto list = [&](const char* name) {
    return Json::parse(json.at("cures").at(name).get<std::string>());
  };
  for (const Json& cure : list("found")) signature.cures.found.push_back({cure.at(0), cure.at(1)});
  list("in_vain").get_to(signature.cures.in_vain);
}

Json witness_json(const Witness& witness) {
  const auto& [subject, configuration] = witness.reproducer;
  return {{"id", support::valid_utf8(witness.id)},
          {"program", bytes_json(subject.script)},
          {"mode", name_of(configuration.mode)},
          {"ini", configuration.ini},
          {"common_ini", subject.ini},
          {"given", surroundings_json(subject)},
          {"signature", signature_json(witness.signature, witness.setup)}};
}

Witness read_witness(const Json& json) {
  Witness witness = {.id = json.at("id")};
  auto& [subject, configuration] = witness.reproducer;
  subject = {read_bytes(json.at("program")), json.at("common_ini")};
  read_surroundings(json.at("given"), subject);
  configuration = {
      harness::find_mode(json.at("mode").get<std::string>()).value_or(harness::Mode::Tracing),
      json.at("ini")};
  read_signature(json.at("signature"), witness);
  return witness;
}

}  // namespace offtrace::triage
