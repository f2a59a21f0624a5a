#include "triage/store/store.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "harness/model/posting.h"
#include "harness/phpt/phpt.h"
#include "support/files.h"
#include "support/text.h"
#include "triage/explain/markdown.h"
#include "triage/explain/regression_test.h"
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

void warn_in_report(const StoredFinding& finding) {
  const fs::path report = finding.folder / "report.md";
  if (!finding.exposure.shows_memory() || !fs::is_regular_file(report)) return;
  std::string text = support::read_file(report);
  if (support::contains(text, finding.family.security_policy)) return;
  text.insert(text.find('\n') + 1,
              security_warning(finding.family, finding.symptom.kind, finding.exposure));
  support::write_file(report, text);
}

// A part that the user has edited stays as it is. A new section goes before the one on the version,
// which ends the bug form's own.
void update_report(const StoredFinding& before, const StoredFinding& after) {
  const fs::path report = after.folder / "report.md";
  const std::array<std::pair<std::string, std::string>, 3> parts = {{
      {title_line(before.full_title()), title_line(after.full_title())},
      {where_to_look(before.suspects), where_to_look(after.suspects)},
      {other_symptoms(before.witnesses), other_symptoms(after.witnesses)},
  }};
  for (const auto& [old, now] : parts) {
    if (old == now || !fs::is_regular_file(report)) continue;
    std::string text = support::read_file(report);
    const std::size_t at = old.empty()
                               ? text.rfind(fmt::format("\n### {}\n", after.family.version_heading))
                               : text.find(old);
    if (at != std::string::npos) support::write_file(report, text.replace(at, old.size(), now));
  }
}

}  // namespace

StoredFinding load_finding(const fs::path& folder) {
  StoredFinding finding = {.folder = folder};
  read_stored(folder / "finding.json", [&](const Json& json) { read_finding_json(json, finding); });
  load_private_details(finding);
  restore_repro(finding);
  finding.witnesses.front().reproducer.subject.script = support::read_file(finding.repro());
  // A damaged witness is skipped, and the finding kept.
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

void update_finding(const fs::path& folder, const Json& fields) {
  read_stored(folder / "finding.json", [&](Json& json) {
    for (const auto& [name, value] : fields.items())
      name == "bisection" ? json[name].update(value) : void(json[name] = value);
    write_stored(folder / "finding.json", json);
  });
}

void save_change(const StoredFinding& before, const StoredFinding& after) {
  Json fields = Json::object();
  if (after.hits != before.hits) fields["hits"] = after.hits;
  if (after.joined_to != before.joined_to) fields["joined_to"] = after.joined_to;
  if (after.kinds != before.kinds) fields["kinds"] = kinds_json(after.kinds);
  if (after.checks != before.checks) fields["checks"] = checks_json(after.checks);
  if (after.is_exposure_judged != before.is_exposure_judged ||
      after.exposure.reason != before.exposure.reason) {
    // The report comes first, so that a kill leaves the verdict to be reached again.
    warn_in_report(after);
    fields["memory"] = exposure_json(after.exposure);
  }
  for (Witness witness : after.witnesses) {
    const auto earlier = std::ranges::find(before.witnesses, witness.id, &Witness::id);
    if (earlier != before.witnesses.end() && earlier->setup == witness.setup &&
        earlier->signature == witness.signature && earlier->introduced_in == witness.introduced_in)
      continue;
    if (earlier == before.witnesses.begin()) {
      fields["signature"] = signature_json(witness.signature, witness.setup);
      fields["title"] = after.title;
      fields["introduced_in"] = witness.introduced_in;
    } else {
      witness.reproducer.configuration = harness::for_posting(witness.reproducer.configuration);
      write_stored(witness_file(after.folder, witness.id), witness_json(witness));
    }
  }
  update_report(before, after);
  if (after.suspects != before.suspects) {
    fields["suspects"] = suspects_json(after.suspects);
    fields["bisection"]["branches"] = branches_json(after.suspects);
  }
  if (after.gravest().severity() != before.gravest().severity())
    fields["severity"] = name_of(after.gravest().severity());
  if (!fields.empty()) update_finding(after.folder, fields);
  for (const Witness& witness : before.witnesses) {
    if (std::ranges::count(after.witnesses, witness.id, &Witness::id) == 0)
      fs::remove(witness_file(after.folder, witness.id));
  }
}

void save_changes(Catalogue& catalogue) {
  for (const auto& [before, after] : catalogue.take_changes()) save_change(before, after);
}

Json summary_json(const StoredFinding& finding) {
  std::vector<std::string> witnesses;
  for (const Witness& witness : finding.witnesses) witnesses.push_back(witness.id);
  harness::Environment environment = finding.witnesses.front().reproducer.subject.environment;
  environment.insert(finding.environment.begin(), finding.environment.end());
  return {{"id", finding.id},
          {"kind", name_of(finding.symptom.kind)},
          {"kinds", kinds_json(finding.kinds)},
          {"mode", name_of(finding.symptom.mode)},
          {"repro", valid_utf8(finding.repro().string())},
          {"ini", finding.ini},
          {"common_ini", finding.common_ini},
          {"env", environment},
          {"wrapper", finding.wrapper},
          {"target", finding.target},
          {"component", finding.component},
          {"signature", finding.full_title()},
          {"severity", name_of(finding.gravest().severity())},
          {"low_priority", finding.gravest().low_priority},
          {"introduced", finding.is_introduced},
          {"suspects", suspects_json(finding.suspects)},
          {"label", valid_utf8(finding.label)},
          {"ignored", finding.is_ignored},
          {"aliases", finding.aliases},
          {"witnesses", witnesses},
          {"checks", checks_json(finding.checks)},
          {"fixed_with", finding.fixed_with()},
          {"shows_memory", finding.exposure.shows_memory()},
          {"hits", finding.hits},
          {"new", finding.is_new}};
}

StoredFinding store_finding(const fs::path& campaign, const Finding& found, std::string id) {
  const Finding finding = for_posting(found);
  const Bug& bug = finding.bug;
  const std::string& source = bug.reduction.best.subject.script;
  for (std::uint64_t attempt = 0; id.empty() || fs::exists(campaign / "findings" / id); ++attempt)
    id = id_for(bug.reduction.judgement.kind, bug.reduction.best.subject, attempt);
  const fs::path folder = campaign / "findings" / id;

  const fs::path draft = campaign / ".finding.tmp";
  fs::remove_all(draft);
  support::write_file(draft / "repro.php", source);
  support::write_file(draft / "repro.phpt", regression_test(bug));
  for (const auto& [name, text] : files_of_test(bug.reduction.best.subject))
    support::write_file(draft / name, text);
  if (const auto& requests = bug.reduction.best.subject.web_requests; !requests.empty())
    support::write_file(harness::request_file_for(draft / "repro.php"), text_of(requests));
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
