#include "triage/grouping/catalogue.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {

Catalogue::Catalogue(std::vector<StoredFinding> findings, KnownBugs known, Lessons lessons,
                     std::string build_id)
    : findings_(std::move(known.findings)),
      known_findings_(findings_.size()),
      causes_(std::move(lessons)),
      build_id_(std::move(build_id)) {
  for (KnownBugs::Program& program : known.programs) {
    causes_.add({program.id, {std::move(program.subject)}, {}, "", /*is_absent=*/true});
    homes_.push_back({.known_name = program.file});
  }
  std::ranges::move(findings, std::back_inserter(findings_));
  std::map<std::string, std::size_t> firsts;
  for (std::size_t index = 0; index < findings_.size(); ++index) enter(index, firsts);
  for (auto& [id, witness] : known.learnt) {
    const auto first = std::ranges::find(causes_.witnesses(), id, &Witness::id);
    const std::size_t index = first - causes_.witnesses().begin();
    if (index == homes_.size() || is_own(index)) continue;
    homes_.push_back({.known_name = homes_[index].known_name});
    causes_.add(std::move(witness), index);
  }
  regroup();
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
  std::optional<std::size_t> first;
  for (const std::size_t member : causes_.members(cause)) {
    const std::optional<std::size_t> finding = homes_[member].finding;
    if (finding && *finding >= known_findings_ && first_witnesses_.at(*finding) == member)
      first = std::min(*finding, first.value_or(*finding));
  }
  return first;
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

// How often the matcher has put a program there.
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
    first.is_introduced = first.witnesses.front().is_introduced_in(build_id_);
    first.witnesses.resize(1);
    for (const std::size_t member : causes_.members(cause)) {
      const Witness& witness = causes_.witnesses()[member];
      if (is_own(member) && member != first_witnesses_.at(index))
        first.witnesses.push_back(witness);
      const std::map<std::string, std::string>& labels = causes_.lessons().labels;
      if (first.label.empty() && labels.contains(witness.id)) first.label = labels.at(witness.id);
    }
  }
  name_those_fixed_together(listed);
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
    return finding.is_ignored || finding.fix() == nullptr;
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

std::set<std::string> Catalogue::unknown_ids() const {
  const Lessons& lessons = causes_.lessons();
  std::set<std::string> ids = lessons.ignored;
  for (const auto& label : lessons.labels) ids.insert(label.first);
  for (const Lessons::Pairs* pairs : {&lessons.same, &lessons.different}) {
    for (const auto& [one, other] : *pairs) ids.insert({one, other});
  }
  std::erase_if(ids, [this](const std::string& id) { return cause_named(id).has_value(); });
  return ids;
}

// A fingerprint is not sure until the matcher has put a second program with its first, since it
// cannot tell what is incidental to one.
std::vector<Shortcut> Catalogue::shortcuts() const {
  std::multimap<std::uint64_t, std::size_t, std::greater<>> ranked;
  for (std::size_t cause = 0; cause < homes_.size(); ++cause) {
    if (causes_.cause_of(cause) == cause) ranked.emplace(sightings_of(cause), cause);
  }
  std::vector<Shortcut> shortcuts;
  for (const auto& [sightings, cause] : ranked) {
    for (Fingerprint fingerprint : causes_.fingerprints_of(cause)) {
      fingerprint.resize(std::min(fingerprint.size(), tuning::kLargestFingerprint));
      Shortcut& shortcut = shortcuts.emplace_back(Shortcut{cause});
      for (const Flip& flip : fingerprint) shortcut.edges.push_back(flip.edge);
      for (const std::size_t member : causes_.members(cause))
        shortcut.kinds.insert(causes_.witnesses()[member].symptom.kind);
      shortcut.is_sure = sightings > 1 && std::ranges::any_of(fingerprint, &Flip::is_rare);
      shortcut.is_introduced = causes_.witnesses()[cause].is_introduced_in(build_id_);
    }
  }
  return shortcuts;
}

std::optional<std::size_t> Catalogue::cause_with(const std::function<bool(const Witness&)>& is_such,
                                                 bool is_introduced) const {
  for (std::size_t index = 0; index < homes_.size(); ++index) {
    const Witness& witness = causes_.witnesses()[index];
    if (!witness.is_absent && witness.is_introduced_in(build_id_) == is_introduced &&
        is_such(witness))
      return causes_.cause_of(index);
  }
  return std::nullopt;
}

StoredFinding& Catalogue::edit(std::size_t finding) {
  before_edits_.try_emplace(finding, findings_[finding]);
  return findings_[finding];
}

std::vector<std::pair<StoredFinding, StoredFinding>> Catalogue::take_changes() {
  std::vector<std::pair<StoredFinding, StoredFinding>> changes;
  for (auto& [index, before] : std::exchange(before_edits_, {}))
    changes.emplace_back(std::move(before), findings_[index]);
  return changes;
}

// Of the findings that turn out to have one cause, the later ones are joined to the first.
void Catalogue::regroup() {
  causes_.regroup();
  std::map<std::size_t, std::size_t> firsts;  // by cause
  for (std::size_t index = known_findings_; index < findings_.size(); ++index) {
    const auto [first, is_first] =
        firsts.try_emplace(causes_.cause_of(first_witnesses_.at(index)), index);
    const std::string joined_to = is_first ? "" : findings_[first->second].id;
    if (findings_[index].joined_to != joined_to) edit(index).joined_to = joined_to;
  }
}

void Catalogue::replace_witnesses(const std::map<std::size_t, Witness>& witnesses) {
  for (const auto& [index, witness] : witnesses) {
    const std::optional<std::size_t> finding = homes_[index].finding;
    if (is_own(index) && finding) edit(*finding).put_witness(witness);
    causes_.replace(index, witness);
  }
  regroup();
}

// A cause needs the flips of two witnesses for its repeats to be recognised.
std::optional<std::size_t> Catalogue::next_to_get_flips(const std::string& code_id) const {
  const auto& witnesses = causes_.witnesses();
  const auto has_flips = [&](std::size_t member) {
    return !witnesses[member].signature.flips.found.empty();
  };
  std::optional<std::size_t> best;
  std::uint64_t most = 0;
  for (std::size_t index = 0; index < witnesses.size(); ++index) {
    const Signature& signature = witnesses[index].signature;
    const std::size_t cause = causes_.cause_of(index);
    const std::uint64_t sought = std::ranges::count_if(causes_.members(cause), has_flips);
    // A known cause has no report to gain, and until it is hit, no repeats to spare.
    const bool is_idle = !is_own(cause) && homes_[cause].repeats == 0;
    if (signature.flips.are_put_off && signature.flips.code_id == code_id &&
        !signature.traits.empty() && !is_idle && sought < 2 && sightings_of(cause) > most) {
      best = index;
      most = sightings_of(cause);
    }
  }
  return best;
}

void Catalogue::set_suspects(std::size_t cause, std::vector<Suspect> suspects) {
  const std::optional<std::size_t> finding = finding_of(cause);
  if (!finding || suspects.empty()) return;
  for (const Suspect& earlier : findings_[*finding].suspects) {
    if (!earlier.jumps) suspects.push_back(earlier);
  }
  edit(*finding).suspects = std::move(suspects);
}

std::size_t Catalogue::add_finding(StoredFinding finding) {
  const std::size_t index = findings_.size();
  const std::optional<std::size_t> stray = cause_named(finding.id);
  if (stray && is_own(*stray) && causes_.witnesses()[*stray].id == finding.id) {
    std::erase_if(edit(homes_[*stray].finding.value()).witnesses,
                  [&](const Witness& each) { return each.id == finding.id; });
    homes_[*stray] = {index};
    first_witnesses_[index] = *stray;
  } else {
    first_witnesses_[index] = causes_.add(finding.witnesses.front());
    homes_.push_back({index});
  }
  findings_.push_back(std::move(finding));
  regroup();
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
  const std::optional<std::size_t> finding = finding_of(cause);
  // A known program's second sighting is on record nowhere else.
  const bool is_news = std::ranges::none_of(members, is_same) || (!finding && members.size() == 1);
  if (!is_news || std::ranges::count_if(members, is_present) >= tuning::kMostWitnesses) return;
  finding ? edit(*finding).put_witness(witness)
          : learnt_.push_back({causes_.witnesses()[cause].id, witness});
  homes_.push_back({finding, finding ? "" : homes_[cause].known_name});
  causes_.add(std::move(witness), cause);
  regroup();
}

void Catalogue::count_repeat(std::size_t cause, harness::Kind kind, const Exposure& exposure) {
  const std::optional<std::size_t> finding = finding_of(cause);
  if (finding) edit(*finding).kinds.insert(kind);
  if (finding && exposure.shows_memory())
    edit(*finding).note_exposure(exposure.of_another_program());
  if (finding && is_own(cause)) {
    ++edit(*finding).hits;
  } else {
    ++homes_[cause].repeats;
  }
}

void Catalogue::set_checks(const StoredFinding& checked) {
  for (std::size_t index = known_findings_; index < findings_.size(); ++index) {
    if (findings_[index].folder.native() == checked.folder.native())
      edit(index).checks = checked.checks;
  }
}

}  // namespace offtrace::triage
