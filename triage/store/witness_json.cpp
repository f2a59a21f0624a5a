#include "triage/store/witness_json.h"

#include <nlohmann/json.hpp>

#include "support/text.h"

namespace offtrace::triage {
namespace {

// As a string, since so long a list would bury the rest of a finding.json.
std::string flips_text(const std::vector<Flip>& flips) {
  Json rows = Json::array();
  for (const Flip& flip : flips)
    rows.push_back({flip.edge, flip.suspicion, flip.share, flip.condition, flip.compiles_less});
  return rows.dump();
}

std::vector<Flip> read_flips(const std::string& text) {
  std::vector<Flip> flips;
  for (const Json& row : Json::parse(text))
    flips.push_back({row.at(0), row.at(1), row.at(2), row.at(3), row.at(4)});
  return flips;
}

}  // namespace

Json signature_json(const Signature& signature, const std::string& setup) {
  Json json = {
      {"version", kSignatureVersion}, {"text", signature.summary}, {"setup", setup},
      {"of_line", signature.of_line}, {"key", signature.key},      {"traits", signature.traits}};
  if (!signature.stray_warning.empty()) json["stray_warning"] = signature.stray_warning;
  const Flips& flips = signature.flips;
  if (flips.code_id.empty()) return json;
  json["cures"] = {{"code_id", flips.code_id},
                   {"found", flips_text(flips.found)},
                   {"near_misses", flips_text(flips.near_misses)}};
  if (flips.are_put_off) json["cures"]["put_off"] = true;
  return json;
}

void read_signature(const Json& json, Witness& witness) {
  Signature& signature = witness.signature;
  signature.summary = json.value("text", signature.summary);
  signature.key = json.value("key", "");
  signature.traits = json.value("traits", signature.traits);
  if (json.value("version", 0) != kSignatureVersion) {
    // Its flips cannot be compared with any, and its traits were not to be trusted without them.
    if (json.contains("cures")) signature.key += json.at("cures").dump();
    return;
  }
  signature.flips.code_id = json.value(Json::json_pointer("/cures/code_id"), "");
  witness.setup = json.at("setup");
  signature.of_line = json.at("of_line");
  signature.stray_warning = json.value("stray_warning", "");
  if (signature.flips.code_id.empty()) return;
  signature.flips.found = read_flips(json.at("cures").at("found"));
  signature.flips.near_misses = read_flips(json.at("cures").at("near_misses"));
  signature.flips.are_put_off = json.value(Json::json_pointer("/cures/put_off"), false);
}

Json witness_json(const Witness& witness) {
  const auto& [subject, configuration] = witness.reproducer;
  return {{"id", support::valid_utf8(witness.id)},
          {"program", harness::bytes_json(subject.script)},
          {"kind", name_of(witness.symptom.kind)},
          {"crash_signature", support::valid_utf8(witness.symptom.crash_signature)},
          {"low_priority", witness.low_priority},
          {"introduced_in", witness.introduced_in},
          {"mode", name_of(configuration.mode)},
          {"ini", configuration.ini},
          {"common_ini", subject.ini},
          {"given", surroundings_json(subject)},
          {"signature", signature_json(witness.signature, witness.setup)}};
}

Witness read_witness(const Json& json) {
  Witness witness = {.id = json.at("id")};
  auto& [subject, configuration] = witness.reproducer;
  subject = {harness::read_bytes(json.at("program")), json.at("common_ini")};
  read_surroundings(json.at("given"), subject);
  configuration = {
      harness::find_mode(json.at("mode").get<std::string>()).value_or(harness::Mode::Tracing),
      json.at("ini")};
  // Earlier releases have the kind only at the start of the id.
  const std::string kind = json.value("kind", witness.id.substr(0, witness.id.find('-')));
  witness.symptom = {harness::find_kind(kind).value_or(harness::Kind::Output), configuration.mode,
                     json.value("crash_signature", "")};
  witness.low_priority = json.value("low_priority", "");
  witness.introduced_in = json.value("introduced_in", "");
  read_signature(json.at("signature"), witness);
  return witness;
}

}  // namespace offtrace::triage
