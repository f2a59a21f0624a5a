#include "triage/store/store.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "harness/phpt.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"
#include "triage/reports/markdown.h"
#include "triage/reports/regression_test.h"
#include "triage/store/finding_json.h"

namespace offtrace::triage {
namespace {

namespace fs = std::filesystem;
using support::valid_utf8;

// php-src's runner takes repro.php for its own scratch file, and removes it when the test passes.
void restore_repro(const StoredFinding& finding) {
  const fs::path test = finding.folder / "repro.phpt";
  const bool exists = fs::exists(finding.repro());
  if ((exists && !fs::is_empty(finding.repro())) || (!exists && !fs::exists(test))) return;
  support::write_file(
      finding.repro(),
      harness::Phpt::parse(support::read_file(test), test.native()).subject().script);
}

}  // namespace

reducers::Reproducer StoredFinding::reproducer() const {
  harness::Subject subject = given.with_script(support::read_file(repro()));
  subject.ini = common_ini;
  return {std::move(subject), {symptom.mode, ini}};
}

StoredFinding load_finding(const fs::path& folder) {
  StoredFinding finding = {.folder = folder};
  read_stored(folder / "finding.json", [&](const Json& json) { read_finding_json(json, finding); });
  restore_repro(finding);
  finding.fingerprint = fingerprint_of(support::read_file(finding.repro()));
  return finding;
}

std::vector<StoredFinding> load_findings(const fs::path& campaign, const Salvage& salvage) {
  std::vector<StoredFinding> findings;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(campaign / "findings", absent)) {
    if (fs::exists(entry.path() / "finding.json", absent))
      salvage.read(entry.path(), [&] { findings.push_back(load_finding(entry.path())); });
  }
  std::ranges::sort(findings, {}, &StoredFinding::id);
  return findings;
}

void update_finding(const fs::path& folder, const Json& fields) {
  read_stored(folder / "finding.json", [&](Json& json) {
    json.update(fields);
    write_stored(folder / "finding.json", json);
  });
}

void record_exposure(StoredFinding& finding, const Exposure& exposure) {
  if (finding.is_exposure_judged && (finding.exposure.shows_memory() || !exposure.shows_memory()))
    return;
  if (exposure.shows_memory()) finding.exposure = exposure;
  finding.is_exposure_judged = true;
  // The report comes first, so that a kill leaves the verdict to be reached again.
  const fs::path report = finding.folder / "report.md";
  if (finding.exposure.shows_memory() && fs::is_regular_file(report)) {
    std::string text = support::read_file(report);
    if (!support::contains(text, finding.family.security_policy)) {
      text.insert(text.find('\n') + 1,
                  security_warning(finding.family, finding.symptom.kind, finding.exposure));
      support::write_file(report, text);
    }
  }
  update_finding(finding.folder, {{"memory", exposure_json(finding.exposure)}});
}

void sort_most_unlike_first(std::vector<StoredFinding>& findings) {
  std::ranges::sort(findings, {}, &StoredFinding::id);
  std::vector<Signature> signatures;
  signatures.reserve(findings.size());
  for (const StoredFinding& finding : findings) signatures.push_back(finding.signature);
  std::vector<StoredFinding> sorted;
  for (const std::size_t index : most_unlike_first(signatures)) {
    sorted.push_back(std::move(findings[index]));
  }
  findings = std::move(sorted);
}

Json summary_json(const StoredFinding& finding) {
  harness::Environment environment = finding.given.environment;
  environment.insert(finding.environment.begin(), finding.environment.end());
  return {{"id", finding.id},
          {"kind", name_of(finding.symptom.kind)},
          {"mode", name_of(finding.symptom.mode)},
          {"repro", valid_utf8(finding.repro().string())},
          {"ini", finding.ini},
          {"common_ini", finding.common_ini},
          {"env", environment},
          {"wrapper", finding.wrapper},
          {"target", finding.target},
          {"component", finding.component},
          {"signature", finding.signature.summary},
          {"shows_memory", finding.exposure.shows_memory()},
          {"hits", finding.hits},
          {"new", finding.is_new}};
}

FindingStore::FindingStore(fs::path campaign, const Salvage& salvage)
    : campaign_(std::move(campaign)), findings_(load_findings(campaign_, salvage)) {
  fs::create_directories(campaign_ / "findings");
}

const StoredFinding& FindingStore::add(const Finding& finding) {
  const Bug& bug = finding.bug;
  const std::string& source = bug.reduction.best.subject.script;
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
  support::write_file(draft / "original.php", finding.original.script);
  support::write_file(draft / "report.md", report_markdown(bug));
  write_stored(draft / "finding.json", finding_json(finding, folder.filename()));
  support::move_file(draft, folder);

  findings_.push_back(load_finding(folder));
  findings_.back().is_new = true;
  return findings_.back();
}

void FindingStore::count_repeat(std::size_t index) {
  update_finding(findings_[index].folder, {{"hits", ++findings_[index].hits}});
}

void FindingStore::record_exposure(std::size_t index, const Exposure& exposure) {
  triage::record_exposure(findings_[index], exposure);
}

void FindingStore::replace_signature(std::size_t index, const Signature& signature) {
  findings_[index].signature = signature;
  findings_[index].signature_version = kSignatureVersion;
  update_finding(findings_[index].folder, {{"signature", signature_json(signature)}});
}

}  // namespace offtrace::triage
