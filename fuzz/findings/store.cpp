#include "fuzz/findings/store.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ctime>

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

namespace fs = std::filesystem;
using support::valid_utf8;

constexpr std::size_t kOutputStored = 64U << 10;

Json outcome_json(const diff::Outcome& outcome) {
  return {{"end", name_of(outcome.end)},
          {"exit_code", outcome.exit_code},
          {"signal", outcome.signal},
          {"message", valid_utf8(outcome.message)},
          {"output", valid_utf8(outcome.output.substr(0, kOutputStored))},
          {"output_bytes", outcome.output.size()},
          {"errors", valid_utf8(outcome.errors.substr(0, kOutputStored))}};
}

Json finding_json(const Finding& finding) {
  const reducers::Reduction& reduction = finding.reduction;
  const Symptom symptom = Symptom::of(reduction.judgement);
  const diff::TargetInfo& target = finding.target;
  return {
      {"id", finding.id},
      {"kind", name_of(symptom.kind)},
      {"mode", name_of(symptom.mode)},
      {"crash_signature", valid_utf8(symptom.crash_signature)},
      {"signature", {{"version", kSignatureVersion}, {"text", valid_utf8(finding.signature)}}},
      {"hits", 1},
      {"target",
       {{"is_php", target.is_php},
        {"name", target.name},
        {"version", target.version},
        {"path", target.path},
        {"arguments", finding.target_arguments}}},
      {"ini", reduction.best.configuration.ini},
      {"common_ini", finding.common_ini},
      {"env", target.environment},
      {"wrapper", target.wrapper},
      {"command", reproducing_command(finding)},
      {"expected", outcome_json(reduction.judgement.reference())},
      {"actual", outcome_json(reduction.judgement.failing().outcome)},
      // As text, because JavaScript and jq round large numbers.
      {"origin",
       {{"source", finding.origin.source},
        {"seed", std::to_string(finding.origin.seed)},
        {"name", finding.origin.name}}},
      {"reduction",
       {{"tokens_before", reduction.tokens_before},
        {"tokens_after", reduction.tokens_after},
        {"tests", reduction.tests},
        {"seconds", reduction.elapsed.count()}}},
      {"found",
       {{"unix_time", std::time(nullptr)},
        {"programs", finding.programs_before},
        {"seconds", finding.seconds_before}}},
  };
}

}  // namespace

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
  });
  const std::string source = support::read_file(finding.repro());
  finding.signature = bucket_signature(finding.symptom, source);
  finding.fingerprint = fingerprint_of(source);
  return finding;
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
          {"signature", valid_utf8(finding.signature)},
          {"hits", finding.hits},
          {"new", finding.is_new}};
}

FindingStore::FindingStore(fs::path campaign) : campaign_(std::move(campaign)) {
  fs::create_directories(campaign_ / "findings");
  for (const fs::directory_entry& entry : fs::directory_iterator(campaign_ / "findings")) {
    if (fs::exists(entry.path() / "finding.json")) findings_.push_back(load_finding(entry.path()));
  }
  std::ranges::sort(findings_, {}, &StoredFinding::id);
}

bool FindingStore::count_repeat(const std::string& signature) {
  const auto found = std::ranges::find(findings_, signature, &StoredFinding::signature);
  if (found == findings_.end()) return false;
  // Only the count changes, so what other versions wrote in the file stays.
  const fs::path path = found->folder / "finding.json";
  read_stored(path, [&](Json& json) {
    json["hits"] = ++found->hits;
    write_stored(path, json);
  });
  return true;
}

const StoredFinding& FindingStore::add(Finding finding) {
  // Shards that meet the same signature give it the same id.
  fs::path folder;
  for (std::uint64_t attempt = 0; folder.empty() || fs::exists(folder); ++attempt) {
    finding.id = fmt::format("{}-{:08x}", name_of(finding.reduction.judgement.kind),
                             support::stable_hash(finding.signature, attempt) >> 32);
    folder = campaign_ / "findings" / finding.id;
  }

  const fs::path draft = campaign_ / ".finding.tmp";
  fs::remove_all(draft);
  support::write_file(draft / "repro.php", finding.reduction.best.program.source);
  support::write_file(draft / "repro.phpt", regression_test(finding));
  support::write_file(draft / "original.php", finding.original.source);
  support::write_file(draft / "report.md", report_markdown(finding));
  write_stored(draft / "finding.json", finding_json(finding));
  fs::rename(draft, folder);

  findings_.push_back(load_finding(folder));
  findings_.back().is_new = true;
  return findings_.back();
}

}  // namespace offtrace::fuzz
