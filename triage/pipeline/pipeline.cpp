#include "triage/pipeline/pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.h"
#include "triage/explain/suspects.h"
#include "triage/explain/traits.h"
#include "triage/store/known.h"
#include "triage/store/store.h"

namespace offtrace::triage {
namespace {

using enum Disposition::Kind;

Disposition disposition_for(const Listing& listing) {
  return {listing.is_known ? Known : Repeat, listing.name};
}

// A shortcut that this build has, with its edges.
using Fitting = std::pair<std::size_t, harness::Edges>;

// The first whose every flip makes the program right. One run shows which of them it takes at all.
const Fitting* recognise(FlipTester& tester, std::span<const Fitting> shortcuts) {
  harness::Edges all;
  for (const Fitting& each : shortcuts) std::ranges::copy(each.second, std::back_inserter(all));
  std::ranges::sort(all);
  const harness::Edges taken = tester.taken_of(all);
  const auto is_taken = [&](harness::Edge edge) { return std::ranges::binary_search(taken, edge); };
  const auto cures = [&](harness::Edge edge) { return tester.is_right_without(edge); };
  for (const Fitting& each : shortcuts) {
    if (std::ranges::all_of(each.second, is_taken) && std::ranges::all_of(each.second, cures))
      return tester.is_always_wrong() ? &each : nullptr;
  }
  return nullptr;
}

std::vector<Fitting> shortcuts_for(Hit& hit, std::span<const Shortcut> shortcuts) {
  std::vector<Fitting> fitting;
  for (const Shortcut& each : shortcuts) {
    if (hit.as_found() == nullptr || !each.kinds.contains(hit.judgement().kind) ||
        each.is_introduced != hit.is_introduced())
      continue;
    harness::Edges edges = edges_named(hit.target(), each.edges);
    if (edges.size() == each.edges.size()) fitting.emplace_back(each.cause, std::move(edges));
  }
  return fitting;
}

}  // namespace

Disposition Pipeline::process(Hit& hit) {
  using Place = HitStore::Place;
  const HitStore hits(folder_);
  const StoredHit& stored = hit.stored();
  harness::Target& target = hit.target();
  // A hit from another target stays in hits/, and this target gets a copy.
  const bool was_kept = !stored.file.empty() && stored.can_be_confirmed_on(target.info());
  std::filesystem::path kept = was_kept ? stored.file : "";

  Disposition disposition = {Refuted};
  if (hit.judgement().diverges()) {
    const harness::Configuration failing = hit.judgement().failing().configuration;
    if (!was_kept && !scratch_)
      kept = hits.keep(target.profile(), {stored.subject, failing}, stored.origin).file;
    harness::Target* baseline = hit.options().baseline;
    disposition =
        baseline != nullptr && is_wrong_on(*baseline, stored.subject, failing, hit.options().limits)
            ? Disposition{Inherited, "the baseline gets it wrong too"}
            : identify(hit);
  }
  if (kept.empty() || disposition.kind == Surplus) return disposition;
  if (disposition.kind != Refuted) {
    const bool is_explained = disposition.was_recognised || disposition.kind == Inherited;
    hits.settle(kept, is_explained ? Place::Explained : Place::Reduced, disposition.name);
    return disposition;
  }

  // Only its own build can refute a hit, and only with limits that let the program be judged.
  const harness::Judgement& judgement = hit.judgement();
  const bool is_past_limits = judgement.verdict == harness::Verdict::Inconclusive &&
                              judgement.runs.size() == 1 && is_from_earlier_run(stored);
  if (was_kept && (!stored.can_be_refuted_on(target.info()) || is_past_limits)) return {Unjudged};
  hits.settle(kept, Place::Refuted,
              judgement.detail.empty() ? "it did not diverge again" : judgement.detail);
  return disposition;
}

Disposition Pipeline::identify(Hit& hit) {
  prepare(hit.options().on_progress);
  while (true) {
    const std::vector<Shortcut> shortcuts = catalogue_.lock()->shortcuts();
    const std::optional<std::size_t> recognised = reduce_until_recognised(hit, shortcuts);
    if (!recognised) {
      if (!hit.confirm()) return {Refuted};
      const Witness& witness = hit.diagnose(diagnoser_for(hit.target()));
      wake_those_like(witness, hit.target(), hit.options().on_progress);
      const bool is_new = !catalogue_.lock()->match(witness);
      if (is_new) hit.explain(targets_);
    }

    if (hit.options().turn != nullptr) hit.options().turn->wait();
    const auto catalogue = catalogue_.lock();
    if (catalogue->shortcuts() != shortcuts) continue;
    if (std::optional<Disposition> disposition = file(hit, recognised, *catalogue)) {
      save(*catalogue);
      return *disposition;
    }
  }
}

// A hit as it was found may have several bugs, so that no one fingerprint makes it right.
std::optional<std::size_t> Pipeline::reduce_until_recognised(
    Hit& hit, const std::vector<Shortcut>& shortcuts) {
  harness::Target& target = hit.target();
  hit.options().on_progress(Step::Recognising);
  // A reduction keeps a sanitizer's report or an assertion, which would then be all its signature.
  if (const std::optional<Signature> reported = signature_of_report(hit.judgement());
      reported && puts_off_flips(target)) {
    const Witness witness = {.signature = *reported,
                             .introduced_in = hit.is_introduced() ? target.info().build_id : ""};
    if (const std::optional<std::size_t> cause = catalogue_.lock()->match(witness)) return cause;
  }

  const std::vector<Fitting> fitting = shortcuts_for(hit, shortcuts);
  std::optional<std::size_t> cause;
  const auto is_recognised = [&](FlipTester* tester) {
    const Fitting* found = fitting.empty() ? nullptr : recognise(*tester, fitting);
    if (found != nullptr && hit.has_cause_with(found->second)) cause = found->first;
    return cause.has_value();
  };
  if (is_recognised(hit.as_found()) || !hit.confirm()) return cause;

  // What other jobs have filed by now is a matter of timing, and must not steer a reduction.
  std::vector<std::string> known_flips;
  for (const Shortcut& each : hit.options().turn != nullptr ? first_shortcuts_ : shortcuts) {
    if (target.instrumentation() != nullptr) known_flips.push_back(each.edges.front());
  }
  hit.reduce(edges_named(target, known_flips), is_recognised);
  return cause;
}

// Returns nothing if the hit has turned out to be new, and has yet to be explained.
std::optional<Disposition> Pipeline::file(Hit& hit, std::optional<std::size_t> recognised,
                                          Catalogue& catalogue) {
  if (new_findings_ == options_.most_new_findings) return Disposition{Surplus};
  if (recognised) {
    const std::size_t cause = catalogue.causes().cause_of(*recognised);
    catalogue.count_repeat(cause, hit.judgement().kind, {});
    Disposition disposition = disposition_for(catalogue.listing_of(cause));
    disposition.was_recognised = true;
    return disposition;
  }

  const Witness& witness = hit.diagnose(diagnoser_for(hit.target()));
  if (const std::optional<std::size_t> cause = catalogue.match(witness)) {
    catalogue.count_repeat(*cause, witness.symptom.kind, hit.finding().bug.exposure);
    catalogue.add_witness(*cause, witness);
    update_suspects(catalogue.causes().cause_of(*cause), hit.target(), catalogue);
    return disposition_for(catalogue.listing_of(catalogue.causes().cause_of(*cause)));
  }

  if (!hit.is_explained()) return std::nullopt;
  const StoredFinding finding = store_finding(folder_, hit.finding());
  // A lesson may have named it before it was found here.
  const Listing listing = catalogue.listing_of(catalogue.add_finding(finding));
  if (listing.is_known || listing.name != finding.id) return disposition_for(listing);
  ++new_findings_;
  // The catalogue's copy has the user's label.
  const std::vector<StoredFinding> listed = catalogue.findings();
  return Disposition{.name = finding.id,
                     .finding = *std::ranges::find(listed, finding.id, &StoredFinding::id)};
}

bool Pipeline::seek_put_off_flips(harness::Target& target, const Progress& on_progress) {
  if (!puts_off_flips(target)) return false;
  const std::optional<std::size_t> index =
      catalogue_.lock()->next_to_get_flips(target.instrumentation()->code_id());
  if (!index) return false;
  Witness witness = catalogue_.lock()->causes().witnesses()[*index];
  on_progress(Step::SeekingFlips);
  const harness::Judgement judgement = try_again(target, witness.reproducer);
  Flips& flips = witness.signature.flips;
  flips = judgement.diverges()
              ? diagnoser_for(target).seek_flips(target, witness.reproducer, judgement, on_progress)
              : Flips{flips.code_id};
  const auto catalogue = catalogue_.lock();
  catalogue->replace_witnesses({{*index, witness}});
  update_suspects(catalogue->causes().cause_of(*index), target, *catalogue);
  save(*catalogue);
  return true;
}

// Each further program sets the mistake off better against what is incidental to one.
void Pipeline::update_suspects(std::size_t cause, harness::Target& target, Catalogue& catalogue) {
  std::vector<Flips> programs;
  for (const std::size_t member : catalogue.causes().members(cause))
    programs.push_back(catalogue.causes().witnesses()[member].signature.flips);
  if (target.instrumentation() != nullptr && !catalogue.listing_of(cause).is_known)
    catalogue.set_suspects(cause, suspects_by_flips(target, programs));
}

void Pipeline::save(Catalogue& catalogue) const {
  save_changes(catalogue);
  save_learnt(folder_, catalogue.take_learnt());
}

Diagnoser& Pipeline::diagnoser_for(const harness::Target& target) {
  return *std::ranges::find(diagnosers_, setup_id(target.profile()), &Diagnoser::setup);
}

std::string Pipeline::journal_key() {
  std::string text;
  for (const Diagnoser& diagnoser : diagnosers_) text += diagnoser.setup();
  const auto catalogue = catalogue_.lock();
  for (const auto& [one, other] : catalogue->causes().lessons().different)
    text += fmt::format(" {}!={}", one, other);
  return text;
}

std::optional<Disposition> Pipeline::recall(const std::string& name) {
  const auto catalogue = catalogue_.lock();
  const std::optional<std::size_t> cause = catalogue->cause_named(name);
  return cause ? std::optional(disposition_for(catalogue->listing_of(*cause))) : std::nullopt;
}

}  // namespace offtrace::triage
