#include "triage/causes/catalogue.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {

Catalogue::Catalogue(std::vector<StoredFinding> findings, KnownBugs known, Lessons lessons)
    : findings_(std::move(known.findings)),
      known_findings_(findings_.size()),
      causes_(std::move(lessons)) {
  for (KnownBugs::Program& program : known.programs) {
    causes_.add(
        {id_of_program(program.file), {std::move(program.subject)}, {}, "", /*is_absent=*/true});
    homes_.push_back({.known_name = program.file});
  }
  std::ranges::move(findings, std::back_inserter(findings_));
  std::map<std::string, std::size_t> firsts;
  for (std::size_t index = 0; index < findings_.size(); ++index) enter(index, firsts);
  causes_.regroup();
}

// A copy of a finding, such as a known one, is the same cause.
void Catalogue::enter(std::size_t finding, std::map<std::string, std::size_t>& firsts) {
  const StoredFinding& stored = findings_[finding];
  const auto first_of = [&](const std::string& id) {
    return firsts.contains(id) ? std::optional(firsts.at(id)) : std::nullopt;
  };
  std::optional<std::size_t> filed_with = first_of(stored.id);
  if (!filed_with || causes_.witnesses()[*filed_with].reproducer.subject.script !=
                         stored.witnesses.front().reproducer.subject.script)
    filed_with = first_of(stored.joined_to);
  firsts[stored.id] = first_witnesses_[finding] = homes_.size();
  for (const Witness& witness : stored.witnesses) {
    causes_.add(witness, filed_with);
    filed_with = first_witnesses_[finding];
    homes_.push_back({finding, finding < known_findings_ ? stored.folder.native() : ""});
  }
}

std::optional<std::size_t> Catalogue::finding_of(std::size_t cause) const {
  for (auto each = first_witnesses_.lower_bound(known_findings_); each != first_witnesses_.end();
       ++each) {
    if (causes_.cause_of(each->second) == cause) return each->first;
  }
  return std::nullopt;
}

bool Catalogue::is_ignored(std::size_t cause) const {
  return std::ranges::any_of(causes_.members(cause), [&](std::size_t member) {
    return causes_.lessons().ignored.contains(causes_.witnesses()[member].id);
  });
}

Listing Catalogue::listing_of(std::size_t cause) const {
  if (!is_own(cause)) return {homes_[cause].known_name, true};
  const std::optional<std::size_t> finding = finding_of(cause);
  return {finding ? findings_[*finding].id : causes_.witnesses()[cause].id, is_ignored(cause)};
}

std::optional<std::size_t> Catalogue::cause_named(const std::string& name) const {
  for (std::size_t index = 0; index < homes_.size(); ++index) {
    if (causes_.witnesses()[index].id == name || homes_[index].known_name == name)
      return causes_.cause_of(index);
  }
  return std::nullopt;
}

std::uint64_t Catalogue::sightings_of(std::size_t cause) const {
  std::uint64_t sightings = homes_[cause].repeats;
  for (const std::size_t member : causes_.members(cause)) {
    const std::optional<std::size_t> finding = homes_[member].finding;
    if (!finding || first_witnesses_.at(*finding) == member)
      sightings += finding ? findings_[*finding].hits : 1;
  }
  return sightings;
}

std::vector<StoredFinding> Catalogue::findings() const {
  std::vector<StoredFinding> listed;
  std::map<std::size_t, std::size_t> places;  // by cause
  for (std::size_t index = known_findings_; index < findings_.size(); ++index) {
    const StoredFinding& finding = findings_[index];
    const std::size_t cause = causes_.cause_of(first_witnesses_.at(index));
    if (!places.try_emplace(cause, listed.size()).second) {
      listed[places[cause]].take_in(finding);
      continue;
    }
    StoredFinding& first = listed.emplace_back(finding);
    first.is_ignored = is_ignored(cause);
    first.witnesses.resize(1);
    for (const std::size_t member : causes_.members(cause)) {
      const Witness& witness = causes_.witnesses()[member];
      if (is_own(member) && member != first_witnesses_.at(index))
        first.witnesses.push_back(witness);
      const std::map<std::string, std::string>& labels = causes_.lessons().labels;
      if (first.label.empty() && labels.contains(witness.id)) first.label = labels.at(witness.id);
    }
  }
  return listed;
}

std::vector<StoredFinding> Catalogue::fixed_findings() const {
  std::vector<StoredFinding> fixed = findings();
  for (std::size_t index = 0; index < known_findings_; ++index) {
    if (!findings_[index].joined_to.empty()) continue;
    fixed.push_back(findings_[index]);
    fixed.back().is_ignored = is_ignored(causes_.cause_of(first_witnesses_.at(index)));
  }
  std::erase_if(fixed, [](const StoredFinding& finding) {
    return finding.is_ignored || finding.checks.empty() ||
           finding.checks.back().status != Check::Status::Fixed;
  });
  return fixed;
}

std::vector<Witness> Catalogue::strays() const {
  std::vector<Witness> strays;
  for (std::size_t index = 0; index < homes_.size(); ++index) {
    if (is_own(index) && causes_.cause_of(index) == index && !finding_of(index))
      strays.push_back(causes_.witnesses()[index]);
  }
  return strays;
}

void Catalogue::save_joins() {
  for (std::size_t index = known_findings_; index < findings_.size(); ++index) {
    const std::size_t first =
        finding_of(causes_.cause_of(first_witnesses_.at(index))).value_or(index);
    findings_[index].save_join(first == index ? "" : findings_[first].id);
  }
}

void Catalogue::replace_witnesses(const std::map<std::size_t, Witness>& witnesses) {
  for (const auto& [index, witness] : witnesses) {
    const bool is_news = witness.setup != causes_.witnesses()[index].setup;
    const std::optional<std::size_t> finding = homes_[index].finding;
    if (is_news && is_own(index) && finding) findings_[*finding].save_witness(witness);
    causes_.replace(index, witness);
  }
  causes_.regroup();
  save_joins();
}

std::size_t Catalogue::add_finding(StoredFinding finding) {
  const std::size_t index = findings_.size();
  const std::optional<std::size_t> stray = cause_named(finding.id);
  if (stray && is_own(*stray) && causes_.witnesses()[*stray].id == finding.id) {
    findings_[homes_[*stray].finding.value()].remove_witness(finding.id);
    homes_[*stray] = {index};
    first_witnesses_[index] = *stray;
  } else {
    first_witnesses_[index] = causes_.add(finding.witnesses.front());
    homes_.push_back({index});
  }
  findings_.push_back(std::move(finding));
  causes_.regroup();
  save_joins();
  return causes_.cause_of(first_witnesses_[index]);
}

void Catalogue::add_witness(std::size_t cause, Witness witness) {
  const std::vector<std::size_t>& members = causes_.members(cause);
  const auto is_present = [&](std::size_t member) {
    return !causes_.witnesses()[member].is_absent;
  };
  const auto is_same = [&](std::size_t member) {
    return causes_.witnesses()[member].reproducer.subject.script ==
           witness.reproducer.subject.script;
  };
  if (std::ranges::count_if(members, is_present) >= tuning::kMostWitnesses ||
      std::ranges::any_of(members, is_same))
    return;
  const std::optional<std::size_t> finding = finding_of(cause);
  if (finding) findings_[*finding].save_witness(witness);
  homes_.push_back({finding, finding ? "" : homes_[cause].known_name});
  causes_.add(std::move(witness), cause);
  causes_.regroup();
  save_joins();
}

void Catalogue::count_repeat(std::size_t cause, const Exposure& exposure) {
  const std::optional<std::size_t> finding = finding_of(cause);
  if (finding && exposure.shows_memory()) record_exposure(findings_[*finding], exposure);
  if (finding && is_own(cause)) {
    findings_[*finding].save_hits(findings_[*finding].hits + 1);
  } else {
    ++homes_[cause].repeats;
  }
}

void Catalogue::update(const StoredFinding& changed) {
  for (std::size_t index = known_findings_; index < findings_.size(); ++index) {
    if (findings_[index].folder == changed.folder) findings_[index].save_checks(changed.checks);
  }
}

}  // namespace offtrace::triage
