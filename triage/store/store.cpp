#include "triage/store/store.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "harness/phpt.h"
#include "harness/posting.h"
#include "support/files.h"
#include "support/text.h"
#include "triage/reports/markdown.h"
#include "triage/reports/regression_test.h"
#include "triage/store/finding_json.h"
#include "triage/store/private_details.h"
#include "triage/store/witness_json.h"

namespace offtrace::triage {
namespace {

namespace fs = std::filesystem;
using support::valid_utf8;

fs::path witness_file(const fs::path& folder, const std::string& id) {
  return folder / "witnesses" / (id + ".json");
}

// php-src's runner takes repro.php for its own scratch file, and removes it when the test passes.
void restore_repro(const StoredFinding& finding) {
  const fs::path test = finding.folder / "repro.phpt";
  const bool exists = fs::exists(finding.repro());
  if ((exists && !fs::is_empty(finding.repro())) || (!exists && !fs::exists(test))) return;
  for (const fs::path& file : support::files_in(finding.folder, ".inc")) {
    // The test of several requests only starts this one.
    const harness::Subject repeated = {support::read_file(file)};
    if (file.filename() == harness::repeated_script_name(repeated))
      return support::write_file(finding.repro(), repeated.script);
  }
  support::write_file(
      finding.repro(),
      harness::Phpt::parse(support::read_file(test), test.native()).subject().script);
}

}  // namespace

Check Check::on(const harness::TargetInfo& target, Status status) {
  return {target.name, target.build_id, support::join_command(target.arguments), status};
}

void StoredFinding::take_in(const StoredFinding& joined) {
  aliases.push_back(joined.id);
  hits += joined.hits;
  if (!exposure.shows_memory()) exposure = joined.exposure;
}

void StoredFinding::save_hits(std::uint64_t count) {
  update_finding(folder, {{"hits", hits = count}});
}

void StoredFinding::save_join(const std::string& to) {
  if (to != joined_to) update_finding(folder, {{"joined_to", joined_to = to}});
}

void StoredFinding::save_checks(std::vector<Check> all) {
  update_finding(folder, {{"checks", checks_json(checks = std::move(all))}});
}

void StoredFinding::save_witness(const Witness& witness) {
  const auto known = std::ranges::find(witnesses, witness.id, &Witness::id);
  if (known == witnesses.begin()) {
    known->signature = witness.signature;
    known->setup = witness.setup;
    return update_finding(folder, {{"signature", signature_json(witness.signature, witness.setup)},
                                   {"title", title}});
  }
  (known == witnesses.end() ? witnesses.emplace_back() : *known) = witness;
  Witness posted = witness;
  posted.reproducer.configuration = harness::for_posting(witness.reproducer.configuration);
  write_stored(witness_file(folder, witness.id), witness_json(posted));
}

void StoredFinding::remove_witness(const std::string& witness_id) {
  std::erase_if(witnesses, [&](const Witness& each) { return each.id == witness_id; });
  fs::remove(witness_file(folder, witness_id));
}

StoredFinding load_finding(const fs::path& folder) {
  StoredFinding finding = {.folder = folder};
  read_stored(folder / "finding.json", [&](const Json& json) { read_finding_json(json, finding); });
  load_private_details(finding);
  restore_repro(finding);
  finding.witnesses.front().reproducer.subject.script = support::read_file(finding.repro());
  // One that is damaged is only a witness less.
  for (const fs::path& file : support::files_in(folder / "witnesses", ".json")) {
    Salvage().read(file, [&] {
      read_stored(file, [&](const Json& json) { finding.witnesses.push_back(read_witness(json)); });
      finding.witnesses.back().id = file.stem();
    });
  }
  return finding;
}

std::vector<StoredFinding> load_findings(const fs::path& campaign, const Salvage& salvage) {
  std::vector<StoredFinding> findings;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(campaign / "findings", absent)) {
    if (fs::exists(entry.path() / "finding.json", absent))
      salvage.read(entry.path(), [&] { findings.push_back(load_finding(entry.path())); });
  }
  sort_by_seniority(findings);
  return findings;
}

void sort_by_seniority(std::vector<StoredFinding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const StoredFinding& finding) {
    return std::tuple(!finding.joined_to.empty(), finding.unix_time, std::string_view(finding.id));
  });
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
  for (const StoredFinding& finding : findings)
    signatures.push_back(finding.witnesses.front().signature);
  std::vector<StoredFinding> sorted;
  for (const std::size_t index : most_unlike_first(signatures)) {
    sorted.push_back(std::move(findings[index]));
  }
  findings = std::move(sorted);
}

Json summary_json(const StoredFinding& finding) {
  std::vector<std::string> witnesses;
  for (const Witness& witness : finding.witnesses) witnesses.push_back(witness.id);
  harness::Environment environment = finding.witnesses.front().reproducer.subject.environment;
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
          {"signature", finding.title},
          {"label", valid_utf8(finding.label)},
          {"ignored", finding.is_ignored},
          {"aliases", finding.aliases},
          {"witnesses", witnesses},
          {"checks", checks_json(finding.checks)},
          {"shows_memory", finding.exposure.shows_memory()},
          {"hits", finding.hits},
          {"new", finding.is_new}};
}

StoredFinding store_finding(const fs::path& campaign, const Finding& found, std::string id) {
  const Finding finding = for_posting(found);
  const Bug& bug = finding.bug;
  const std::string& source = bug.reduction.best.subject.script;
  for (std::uint64_t attempt = 0; id.empty() || fs::exists(campaign / "findings" / id); ++attempt)
    id = id_for(bug.reduction, attempt);
  const fs::path folder = campaign / "findings" / id;

  const fs::path draft = campaign / ".finding.tmp";
  fs::remove_all(draft);
  support::write_file(draft / "repro.php", source);
  support::write_file(draft / "repro.phpt", regression_test(bug));
  for (const auto& [name, text] : files_of_test(bug.reduction.best.subject))
    support::write_file(draft / name, text);
  support::write_file(draft / "original.php", finding.original.script);
  support::write_file(draft / "report.md", report_markdown(bug));
  write_stored(draft / "finding.json", finding_json(finding, folder.filename()));
  save_private_details(folder, found.bug);
  support::move_file(draft, folder);

  StoredFinding stored = load_finding(folder);
  stored.is_new = true;
  return stored;
}

}  // namespace offtrace::triage
