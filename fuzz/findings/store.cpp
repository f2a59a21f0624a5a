#include "fuzz/findings/store.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ctime>

#include "engine/diff/phpt.h"
#include "reducers/reports/regression_test.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

namespace fs = std::filesystem;
using support::valid_utf8;

constexpr std::size_t kOutputStored = 64U << 10;

Json outcome_json(const diff::Outcome& outcome, const diff::Outcome& other) {
  return {{"end", name_of(outcome.end)},
          {"exit_code", outcome.exit_code},
          {"signal", outcome.signal},
          {"message", valid_utf8(outcome.message)},
          {"output", valid_utf8(outcome.output.substr(0, kOutputStored))},
          {"output_bytes", outcome.output.size()},
          {"excerpt", valid_utf8(reducers::excerpt(outcome.output, other.output))},
          {"errors", valid_utf8(outcome.errors.substr(0, kOutputStored))}};
}

Json signature_json(const reducers::Signature& signature) {
  Json json = {{"version", reducers::kSignatureVersion},
               {"text", signature.summary},
               {"key", signature.key},
               {"traits", signature.traits}};
  if (const reducers::Cures& cures = signature.cures; !cures.code_id.empty()) {
    json["cures"] = {{"code_id", cures.code_id},
                     {"of_crash", cures.of_crash},
                     {"shares", cures.shares},
                     {"keys", cures.keys}};
  }
  return json;
}

Json bisection_json(const reducers::Bisection& bisection) {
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
  for (const reducers::Bisection::Branch& branch : bisection.branches) {
    json["branches"].push_back(
        {{"place", valid_utf8(branch.place)}, {"jumps", branch.jumps}, {"share", branch.share}});
  }
  json["affected_versions"] = bisection.affected_versions;
  json["unaffected_versions"] = bisection.unaffected_versions;
  return json;
}

// Enough to repeat each run. The program is given only where it is not repro.php.
Json experiments_json(const reducers::Bug& bug) {
  Json all = Json::array();
  for (const reducers::Experiment& experiment : bug.diagnosis.experiments) {
    const reducers::Reproducer& tried = experiment.tried;
    Json json = {{"subject", experiment.subject},
                 {"change", experiment.change},
                 {"result", experiment.result == reducers::Result::Wrong ? "wrong" : "right"},
                 {"mode", name_of(tried.configuration.mode)},
                 {"ini", tried.configuration.ini}};
    if (tried.program.source != bug.reduction.best.program.source) {
      json["program"] = valid_utf8(tried.program.source);
    }
    all.push_back(std::move(json));
  }
  return all;
}

Json finding_json(const Finding& finding, const std::string& id) {
  const reducers::Bug& bug = finding.bug;
  const reducers::Reduction& reduction = bug.reduction;
  const Symptom symptom = Symptom::of(reduction.judgement);
  const diff::Outcome& expected = reduction.judgement.reference();
  const diff::Outcome& actual = reduction.judgement.failing().outcome;
  const diff::TargetInfo& target = bug.target;
  return {
      {"id", id},
      {"kind", name_of(symptom.kind)},
      {"mode", name_of(symptom.mode)},
      {"crash_signature", valid_utf8(symptom.crash_signature)},
      {"signature", signature_json(bug.diagnosis.signature)},
      {"hits", 1},
      {"target",
       {{"is_php", target.is_php},
        {"name", target.name},
        {"version", target.version},
        {"path", valid_utf8(target.path)},
        {"arguments", bug.target_arguments}}},
      {"ini", reduction.best.configuration.ini},
      {"common_ini", bug.common_ini},
      {"env", target.environment},
      {"wrapper", target.wrapper},
      {"command", valid_utf8(reproducing_command(bug))},
      {"expected", outcome_json(expected, actual)},
      {"actual", outcome_json(actual, expected)},
      // As text, because JavaScript and jq round large numbers.
      {"origin",
       {{"source", finding.origin.source},
        {"seed", std::to_string(finding.origin.seed)},
        {"name", valid_utf8(finding.origin.name)}}},
      {"reduction",
       {{"tokens_before", reduction.tokens_before},
        {"tokens_after", reduction.tokens_after},
        {"tests", reduction.tests},
        {"seconds", reduction.elapsed.count()}}},
      {"found",
       {{"unix_time", std::time(nullptr)},
        {"programs", finding.programs_before},
        {"seconds", finding.seconds_before}}},
      {"bisection", bisection_json(bug.diagnosis.bisection)},
      {"what_matters", what_matters(bug)},
      {"experiments", experiments_json(bug)},
  };
}

// A string at a path such as "/actual/message", or nothing.
std::string text_at(const Json& json, const char* path) {
  return json.value(Json::json_pointer(path), "");
}

void read_signature(const Json& json, StoredFinding& finding) {
  const Json signature = json.value("signature", Json::object());
  finding.signature_version = signature.value("version", 0);
  finding.signature.summary = signature.value("text", std::string(name_of(finding.symptom.kind)));
  // What another version wrote cannot be compared, so it matches only its like.
  finding.signature.key = finding.signature.summary;
  if (finding.signature_version != reducers::kSignatureVersion) return;
  finding.signature.key = signature.at("key");
  signature.at("traits").get_to(finding.signature.traits);
  if (!signature.contains("cures")) return;
  reducers::Cures& cures = finding.signature.cures;
  signature["cures"].at("code_id").get_to(cures.code_id);
  signature["cures"].at("of_crash").get_to(cures.of_crash);
  signature["cures"].at("shares").get_to(cures.shares);
  signature["cures"].at("keys").get_to(cures.keys);
}

void read_details(const Json& json, StoredFinding& finding) {
  finding.component = text_at(json, "/bisection/component");
  finding.command = json.value("command", "");
  finding.expected_output = text_at(json, "/expected/excerpt");
  finding.actual_output = text_at(json, "/actual/excerpt");
  finding.ending = text_at(json, "/actual/message");
  finding.what_matters = json.value("what_matters", finding.what_matters);
  finding.trace_listing = text_at(json, "/bisection/trace_listing");
  for (const Json& branch : json.value(Json::json_pointer("/bisection/branches"), Json::array()))
    finding.branches.push_back({branch.at("place"), branch.at("jumps"), branch.at("share")});
  finding.seconds_before = json.value(Json::json_pointer("/found/seconds"), 0.0);
}

// php-src's runner takes repro.php for its own scratch file, and removes it when the test passes.
void restore_repro(const StoredFinding& finding) {
  const fs::path test = finding.folder / "repro.phpt";
  if (fs::exists(finding.repro()) || !fs::exists(test)) return;
  support::write_file(finding.repro(),
                      diff::Phpt::parse(support::read_file(test), test.native()).program().source);
}

// Only this field changes, so what other versions wrote in the file stays.
void update(const StoredFinding& finding, const char* field, const Json& value) {
  const fs::path path = finding.folder / "finding.json";
  read_stored(path, [&](Json& json) {
    json[field] = value;
    write_stored(path, json);
  });
}

}  // namespace

reducers::Reproducer StoredFinding::reproducer() const {
  return {{support::read_file(repro()), common_ini}, {symptom.mode, ini}};
}

StoredFinding load_finding(const fs::path& folder) {
  StoredFinding finding = {.folder = folder};
  read_stored(folder / "finding.json", [&](const Json& json) {
    const auto kind = diff::find_kind(json.at("kind").get<std::string>());
    const auto mode = diff::find_mode(json.at("mode").get<std::string>());
    if (!kind || !mode) {
      throw support::Error((folder / "finding.json").string() + " has an unknown kind or mode");
    }
    finding.id = json.at("id");
    finding.symptom = {*kind, *mode, json.value("crash_signature", "")};
    finding.ini = json.value("ini", diff::Ini());
    finding.common_ini = json.value("common_ini", diff::Ini());
    finding.environment = json.value("env", diff::Ini());
    finding.wrapper = json.value("wrapper", finding.wrapper);
    finding.target = json.at("target").at("name");
    finding.on_php = json.at("target").at("is_php");
    finding.hits = json.value("hits", finding.hits);
    read_signature(json, finding);
    read_details(json, finding);
  });
  restore_repro(finding);
  finding.fingerprint = fingerprint_of(support::read_file(finding.repro()));
  return finding;
}

std::vector<StoredFinding> load_findings(const fs::path& campaign) {
  std::vector<StoredFinding> findings;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(campaign / "findings", absent)) {
    if (fs::exists(entry.path() / "finding.json")) findings.push_back(load_finding(entry.path()));
  }
  std::ranges::sort(findings, {}, &StoredFinding::id);
  return findings;
}

void sort_most_unlike_first(std::vector<StoredFinding>& findings) {
  std::ranges::sort(findings, {}, &StoredFinding::id);
  std::vector<reducers::Signature> signatures;
  signatures.reserve(findings.size());
  for (const StoredFinding& finding : findings) signatures.push_back(finding.signature);
  std::vector<StoredFinding> sorted;
  for (const std::size_t index : reducers::most_unlike_first(signatures)) {
    sorted.push_back(std::move(findings[index]));
  }
  findings = std::move(sorted);
}

Json summary_json(const StoredFinding& finding) {
  return {{"id", finding.id},
          {"kind", name_of(finding.symptom.kind)},
          {"mode", name_of(finding.symptom.mode)},
          {"repro", valid_utf8(finding.repro().string())},
          {"ini", finding.ini},
          {"common_ini", finding.common_ini},
          {"env", finding.environment},
          {"wrapper", finding.wrapper},
          {"target", finding.target},
          {"component", finding.component},
          {"signature", finding.signature.summary},
          {"hits", finding.hits},
          {"new", finding.is_new}};
}

FindingStore::FindingStore(fs::path campaign)
    : campaign_(std::move(campaign)), findings_(load_findings(campaign_)) {
  fs::create_directories(campaign_ / "findings");
}

const StoredFinding& FindingStore::add(const Finding& finding) {
  const reducers::Bug& bug = finding.bug;
  const std::string& source = bug.reduction.best.program.source;
  fs::path folder;
  for (std::uint64_t attempt = 0; folder.empty() || fs::exists(folder); ++attempt) {
    folder = campaign_ / "findings" /
             fmt::format("{}-{:08x}", name_of(bug.reduction.judgement.kind),
                         support::stable_hash(source, attempt) >> 32);
  }

  const fs::path draft = campaign_ / ".finding.tmp";
  fs::remove_all(draft);
  support::write_file(draft / "repro.php", source);
  support::write_file(draft / "repro.phpt", regression_test(bug));
  support::write_file(draft / "original.php", finding.original.source);
  support::write_file(draft / "report.md", report_markdown(bug));
  write_stored(draft / "finding.json", finding_json(finding, folder.filename()));
  fs::rename(draft, folder);

  findings_.push_back(load_finding(folder));
  findings_.back().is_new = true;
  return findings_.back();
}

void FindingStore::count_repeat(std::size_t index) {
  update(findings_[index], "hits", ++findings_[index].hits);
}

void FindingStore::replace_signature(std::size_t index, const reducers::Signature& signature) {
  findings_[index].signature = signature;
  findings_[index].signature_version = reducers::kSignatureVersion;
  update(findings_[index], "signature", signature_json(signature));
}

}  // namespace offtrace::fuzz
