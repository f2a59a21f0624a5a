#include "triage/grouping/record.h"

#include <algorithm>

#include "support/text.h"

namespace offtrace::triage {

Exposure Exposure::of_another_program() const {
  constexpr std::string_view kOther = "of another program with this cause ";
  return !shows_memory() || reason.starts_with(kOther) ? *this
                                                       : Exposure{std::string(kOther) + reason};
}

Check Check::on(const harness::TargetInfo& target, Status status) {
  return {target.name,
          target.build_id,
          support::join_command(target.arguments),
          status,
          {target.version_id, target.built_at}};
}

std::string Suspect::where() const {
  const std::string spot =
      place.file.empty() ? place.address : place.file + ":" + std::to_string(place.line);
  return spot.empty() || place.function.empty() ? place.function + spot
                                                : place.function + " (" + spot + ")";
}

std::string_view Suspect::evidence() const {
  if (!jumps) return "php stops here";
  if (is_near_miss) return *jumps ? "changes if it never jumps" : "changes if it always jumps";
  return *jumps ? "right if it never jumps" : "right if it always jumps";
}

// A function of a stripped build is known only by its address.
std::string with_place(const std::string& title, std::span<const Suspect> suspects) {
  const std::string function = suspects.empty() ? "" : suspects.front().place.function;
  return function.empty() || support::contains(title, function) ||
                 support::contains(function, "+0x")
             ? title
             : title + "; see " + function;
}

const Witness& StoredFinding::gravest() const {
  return *std::ranges::min_element(witnesses, {}, [](const Witness& witness) {
    return std::pair(!witness.low_priority.empty(), witness.severity());
  });
}

const Check* StoredFinding::fix() const {
  const Check* first = nullptr;
  for (auto each = checks.rbegin(); each != checks.rend() && each->status == Check::Status::Fixed;
       ++each)
    first = &*each;
  return first;
}

std::vector<std::string> StoredFinding::fixed_with() const {
  std::vector<std::string> others = fixed_together ? *fixed_together : std::vector<std::string>();
  std::erase(others, id);
  return others;
}

std::string StoredFinding::fixed_with_text() const {
  constexpr std::size_t kMostNamed = 10;
  if (!fixed_together) return {};
  std::vector<std::string> named;
  for (const std::string& other : *fixed_together) {
    if (named.size() == kMostNamed) break;
    if (other != id) named.push_back(other);
  }
  const std::size_t more = fixed_together->size() - 1 - named.size();
  return support::join(named, ", ") + (more > 0 ? " and " + std::to_string(more) + " more" : "");
}

// It has to have been fixed on an older build to be back, and present on one to be fixed.
Check::Status StoredFinding::note_check(Check check, bool is_wrong) {
  using enum Check::Status;
  std::erase_if(checks, [&](const Check& earlier) { return earlier.is_of_same_build(check); });
  const auto later =
      std::ranges::find_if(checks, [&](const Check& each) { return each.age > check.age; });
  const bool is_oldest = later == checks.begin();
  const Check::Status before = is_oldest ? Absent : std::prev(later)->status;
  if (is_wrong) {
    check.status = before == Fixed || before == Regressed ? Regressed : Present;
  } else {
    check.status = before == Absent && later != checks.end() ? Absent : Fixed;
  }
  return checks.insert(later, std::move(check))->status;
}

void StoredFinding::take_in(const StoredFinding& joined) {
  aliases.push_back(joined.id);
  hits += joined.hits;
  kinds.insert(joined.kinds.begin(), joined.kinds.end());
  if (!exposure.shows_memory()) exposure = joined.exposure.of_another_program();
}

void StoredFinding::put_witness(const Witness& witness) {
  const auto known = std::ranges::find(witnesses, witness.id, &Witness::id);
  if (known != witnesses.begin()) {
    (known == witnesses.end() ? witnesses.emplace_back() : *known) = witness;
    return;
  }
  // The first is repro.php, which keeps the settings that its report names.
  known->signature = witness.signature;
  known->setup = witness.setup;
  known->introduced_in = witness.introduced_in;
}

void StoredFinding::note_exposure(const Exposure& found) {
  if (found.shows_memory() && !(is_exposure_judged && exposure.shows_memory())) exposure = found;
  is_exposure_judged = true;
}

void name_those_fixed_together(std::vector<StoredFinding>& findings) {
  using Ids = std::shared_ptr<std::vector<std::string>>;
  std::vector<std::pair<const Check*, Ids>> builds;
  for (StoredFinding& finding : findings) {
    const Check* fix = finding.fix();
    if (fix == nullptr) continue;
    const auto build = std::ranges::find_if(
        builds, [&](const auto& each) { return each.first->is_of_same_build(*fix); });
    const Ids ids =
        build != builds.end()
            ? build->second
            : builds.emplace_back(fix, std::make_shared<std::vector<std::string>>()).second;
    ids->push_back(finding.id);
    finding.fixed_together = ids;
  }
}

void sort_by_seniority(std::vector<StoredFinding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const StoredFinding& finding) {
    return std::tuple(!finding.joined_to.empty(), finding.unix_time, std::string_view(finding.id));
  });
}

void sort_by_urgency(std::vector<StoredFinding>& findings) {
  std::ranges::sort(findings, {}, [](const StoredFinding& finding) {
    return std::tuple(!finding.is_introduced, finding.gravest().severity(), ~finding.hits,
                      std::string_view(finding.id));
  });
}

void put_low_priority_last(std::vector<StoredFinding>& findings) {
  std::stable_partition(findings.begin(), findings.end(), [](const StoredFinding& finding) {
    return finding.is_introduced || finding.gravest().low_priority.empty();
  });
}

}  // namespace offtrace::triage
