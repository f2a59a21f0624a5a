#include "triage/store/finding_json.h"

#include <nlohmann/json.hpp>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "support/error.h"
#include "support/text.h"
#include "triage/explain/markdown.h"
#include "triage/store/witness_json.h"

namespace offtrace::triage {
namespace {

using support::valid_utf8;

constexpr std::size_t kOutputStored = 64U << 10;

Json outcome_json(const harness::Outcome& outcome, const std::string& excerpt) {
  return {{"end", name_of(outcome.end)},
          {"exit_code", outcome.exit_code},
          {"signal", outcome.signal},
          {"message", valid_utf8(outcome.message)},
          {"output", valid_utf8(outcome.output.substr(0, kOutputStored))},
          {"output_bytes", outcome.output.size()},
          {"excerpt", valid_utf8(excerpt)},
          {"errors", valid_utf8(outcome.errors.substr(0, kOutputStored))},
          {"backtrace", outcome.backtrace}};
}

Json bisection_json(const Diagnosis& diagnosis) {
  const harness::Bisection& bisection = diagnosis.bisection;
  Json json = {{"component", bisection.component}, {"passes", bisection.passes}};
  if (bisection.needs_register_allocation) {
    json["needs_register_allocation"] = *bisection.needs_register_allocation;
  }
  if (bisection.first_bad_trace > 0) {
    json["first_bad_trace"] = bisection.first_bad_trace;
    json["trace_listing"] = valid_utf8(bisection.trace_listing);
  }
  if (bisection.first_bad_rewrite > 0) {
    json["first_bad_rewrite"] = bisection.first_bad_rewrite;
    json["rewrite"] = bisection.rewrite;
  }
  if (!bisection.wrong_exit.empty()) json["first_wrong_exit"] = valid_utf8(bisection.wrong_exit);
  if (!diagnosis.suspects.empty()) json["branches"] = branches_json(diagnosis.suspects);
  json["affected_versions"] = bisection.affected_versions;
  json["unaffected_versions"] = bisection.unaffected_versions;
  json["processors"] = bisection.processors;
  return json;
}

// Enough to repeat each run. The program is given only where it is not repro.php.
Json experiments_json(const Bug& bug) {
  Json all = Json::array();
  for (const Observation& experiment : bug.diagnosis.experiments) {
    const reducers::Reproducer& tried = experiment.tried;
    Json json = {{"subject", experiment.topic},
                 {"change", experiment.change},
                 {"result", experiment.result == harness::Result::Wrong ? "wrong" : "right"},
                 {"mode", name_of(tried.configuration.mode)},
                 {"ini", tried.configuration.ini}};
    if (tried.subject.script != bug.reduction.best.subject.script) {
      json["program"] = valid_utf8(tried.subject.script);
    }
    all.push_back(std::move(json));
  }
  return all;
}

// A string at a path such as "/actual/message", or nothing.
std::string text_at(const Json& json, const char* path) {
  return json.value(Json::json_pointer(path), "");
}

void read_first_witness(const Json& json, StoredFinding& finding) {
  Witness& witness = finding.witnesses.emplace_back();
  witness.id = finding.id;
  witness.reproducer = {{"", finding.common_ini}, {finding.symptom.mode, finding.ini}};
  read_surroundings(json.value("given", Json::object()), witness.reproducer.subject);
  witness.symptom = finding.symptom;
  witness.low_priority = json.value("low_priority", "");
  witness.introduced_in = json.value("introduced_in", "");
  witness.signature.summary = name_of(finding.symptom.kind);
  read_signature(json.value("signature", Json::object()), witness);
  finding.title = json.value("title", witness.signature.summary);
}

// Earlier releases tell only the version, in the target's name.
std::pair<int, std::int64_t> age_of(const Json& check) {
  int major = 0;
  int minor = 0;
  int patch = 0;
  std::sscanf(check.at("target").get<std::string>().c_str(), "PHP %2d.%2d.%2d", &major, &minor,
              &patch);
  return check.value("age", std::pair<int, std::int64_t>(10'000 * major + 100 * minor + patch, 0));
}

void read_checks(const Json& json, StoredFinding& finding) {
  for (const Json& check : json.value("checks", Json::array())) {
    if (const auto status =
            support::find_named<Check::Status>(kCheckNames, check.at("status").get<std::string>()))
      finding.checks.push_back(
          {check.at("target"), check.at("build_id"), check.at("options"), *status, age_of(check)});
  }
}

// Earlier releases have only branches, at places such as "ir_folding (php+0x4e11c2)".
void read_suspects(const Json& json, StoredFinding& finding) {
  for (const Json& each : json.value("suspects", Json::array())) {
    finding.suspects.push_back(
        {{each.at("function"), each.value("address", ""), each.value("file", ""),
          each.value("line", 0U), each.value("source", "")},
         each.contains("jumps") ? std::optional<bool>(each["jumps"]) : std::nullopt,
         each.value("share", 0.0),
         each.value("near_miss", false)});
  }
  if (json.contains("suspects")) return;
  for (const Json& each : json.value(Json::json_pointer("/bisection/branches"), Json::array())) {
    const std::string place = each.at("place");
    const std::size_t start = place.find('(') + 1;
    finding.suspects.push_back(
        {{place.substr(0, place.find(' ')), place.substr(start, place.find(')') - start)},
         each.at("jumps").get<bool>(),
         each.at("share")});
  }
}

void read_details(const Json& json, StoredFinding& finding) {
  finding.component = text_at(json, "/bisection/component");
  finding.command = json.value("command", "");
  finding.expected_output = text_at(json, "/expected/excerpt");
  finding.actual_output = text_at(json, "/actual/excerpt");
  finding.ending = text_at(json, "/actual/message");
  for (const Json& frame : json.value(Json::json_pointer("/actual/backtrace"), Json::array()))
    finding.ending += "\n  " + frame.get<std::string>();
  finding.what_matters = json.value("what_matters", finding.what_matters);
  finding.trace_listing = text_at(json, "/bisection/trace_listing");
  finding.stream = json.value("stream", "");
  finding.seconds_before = json.value(Json::json_pointer("/found/seconds"), 0.0);
}

// A finding that has no verdict can still be seen to show memory, but not to be free of it.
void read_exposure(const Json& json, StoredFinding& finding) {
  finding.is_exposure_judged = json.contains("memory");
  if (finding.is_exposure_judged) {
    finding.exposure = {json["memory"].at("reason")};
  } else if (can_show_memory(finding.family, finding.symptom.kind)) {
    finding.exposure =
        exposure_in(text_at(json, "/actual/output") + "\n" + finding.actual_output,
                    text_at(json, "/expected/output") + "\n" + finding.expected_output);
  }
}

}  // namespace

Json suspects_json(std::span<const Suspect> suspects) {
  Json all = Json::array();
  for (const auto& [place, jumps, share, is_near_miss] : suspects) {
    Json& json = all.emplace_back(Json{{"function", valid_utf8(place.function)}});
    if (!place.file.empty()) json.update({{"file", valid_utf8(place.file)}, {"line", place.line}});
    if (!place.address.empty()) json["address"] = valid_utf8(place.address);
    if (jumps) json.update({{"jumps", *jumps}, {"share", share}});
    if (is_near_miss) json["near_miss"] = true;
    if (!place.source.empty()) json["source"] = valid_utf8(place.source);
  }
  return all;
}

Json branches_json(std::span<const Suspect> suspects) {
  Json all = Json::array();
  for (const auto& [place, jumps, share, is_near_miss] : suspects) {
    const std::string text = Suspect{{place.function, place.address}}.where();
    if (jumps && !is_near_miss)
      all.push_back({{"place", valid_utf8(text)}, {"jumps", *jumps}, {"share", share}});
  }
  return all;
}

Json kinds_json(const std::set<harness::Kind>& kinds) {
  Json names = Json::array();
  for (const harness::Kind kind : kinds) names.push_back(name_of(kind));
  return names;
}

Json checks_json(const std::vector<Check>& checks) {
  Json json = Json::array();
  for (const Check& check : checks) {
    json.push_back({{"target", check.target},
                    {"build_id", check.build_id},
                    {"options", check.options},
                    {"status", name_of(check.status)}});
    if (check.age.second != 0) json.back()["age"] = check.age;
  }
  return json;
}

Json exposure_json(const Exposure& exposure) {
  return {{"shown", exposure.shows_memory()}, {"reason", exposure.reason}};
}

Json origin_json(const Origin& origin) {
  // As text, because JavaScript and jq round large numbers.
  return {{"source", origin.source},
          {"seed", std::to_string(origin.seed)},
          {"name", valid_utf8(origin.name)}};
}

Origin read_origin(const Json& json) {
  const std::string seed = json.at("seed");
  return {json.at("source"), std::strtoull(seed.c_str(), nullptr, 10), json.at("name")};
}

Json finding_json(const Finding& finding, const std::string& id) {
  const Bug& bug = finding.bug;
  const reducers::Reduction& reduction = bug.reduction;
  const harness::Symptom symptom = reduction.judgement.symptom();
  const harness::Outcome& expected = reduction.judgement.reference();
  const harness::Outcome& actual = reduction.judgement.failing().outcome;
  const harness::TargetInfo& target = bug.target;
  const Contrast contrast = contrast_in(reduction.judgement);
  Json target_json = family_json(target.family);
  target_json.update({{"name", target.name},
                      {"version", target.version},
                      {"build_id", target.build_id},
                      {"path", valid_utf8(target.path)},
                      {"arguments", target.arguments}});
  return {
      {"id", id},
      {"kind", name_of(symptom.kind)},
      {"mode", name_of(symptom.mode)},
      {"crash_signature", valid_utf8(symptom.crash_signature)},
      {"title", bug.diagnosis.signature.summary},
      {"severity", name_of(severity_of(symptom, reduction.best))},
      {"low_priority", bug.low_priority},
      {"introduced_in", bug.introduced_in},
      {"signature", signature_json(bug.diagnosis.signature, bug.setup)},
      {"checks", checks_json({Check::on(target)})},
      {"memory", exposure_json(bug.exposure)},
      {"hits", 1},
      {"target", target_json},
      {"ini", reduction.best.configuration.ini},
      {"common_ini", bug.common_ini},
      {"given", surroundings_json(reduction.best.subject)},
      {"env", target.environment},
      {"wrapper", target.wrapper},
      {"command", valid_utf8(bug.command)},
      {"expected", outcome_json(expected, contrast.expected)},
      {"actual", outcome_json(actual, contrast.actual)},
      {"stream", valid_utf8(contrast.stream)},
      {"origin", origin_json(finding.origin)},
      {"reduction",
       {{"tokens_before", reduction.tokens_before},
        {"tokens_after", reduction.tokens_after},
        {"tests", reduction.tests},
        {"seconds", reduction.elapsed.count()}}},
      {"found",
       {{"unix_time", std::time(nullptr)},
        {"programs", finding.programs_before},
        {"seconds", finding.seconds_before}}},
      {"bisection", bisection_json(bug.diagnosis)},
      {"suspects", suspects_json(bug.diagnosis.suspects)},
      {"what_matters", what_matters(bug)},
      {"experiments", experiments_json(bug)},
  };
}

void read_finding_json(const Json& json, StoredFinding& finding) {
  const auto kind = harness::find_kind(json.at("kind").get<std::string>());
  const auto mode = harness::find_mode(json.at("mode").get<std::string>());
  if (!kind || !mode) {
    throw support::Error((finding.folder / "finding.json").string() +
                         " has an unknown kind or mode");
  }
  finding.id = json.at("id");
  finding.symptom = {*kind, *mode, json.value("crash_signature", "")};
  finding.kinds = {*kind};
  for (const Json& name : json.value("kinds", Json::array()))
    finding.kinds.insert(harness::find_kind(name.get<std::string>()).value_or(*kind));
  finding.ini = json.value("ini", harness::Ini());
  finding.common_ini = json.value("common_ini", harness::Ini());

  finding.environment = json.value("env", harness::Ini());
  finding.wrapper = json.value("wrapper", finding.wrapper);
  finding.target = json.at("target").at("name");
  finding.family = read_family(json.at("target"));
  finding.hits = json.value("hits", finding.hits);
  finding.joined_to = json.value("joined_to", "");
  finding.unix_time = json.value(Json::json_pointer("/found/unix_time"), finding.unix_time);
  read_first_witness(json, finding);
  read_checks(json, finding);
  read_details(json, finding);
  read_suspects(json, finding);
  read_exposure(json, finding);
}

}  // namespace offtrace::triage
