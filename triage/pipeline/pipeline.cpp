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

// Whether a shortcut is enough to file this hit by.
bool is_sure_of(const Hit& hit, const Shortcut& shortcut) {
  return shortcut.is_sure && shortcut.kinds.contains(hit.judgement().kind);
}

// The cause of the first shortcut, of those that are sure or of the others, whose every flip makes
// the tester's program right. One run shows which of them that takes at all.
std::optional<std::size_t> recognise(Hit& hit, FlipTester* tester,
                                     std::span<const Shortcut> shortcuts, bool are_sure) {
  std::vector<std::pair<std::size_t, harness::Edges>> fitting;
  harness::Edges all;
  for (const Shortcut& each : shortcuts) {
    if (tester == nullptr || is_sure_of(hit, each) != are_sure ||
        each.is_introduced != hit.is_introduced())
      continue;
    const harness::Edges edges = edges_named(hit.target(), each.edges);
    if (edges.size() == each.edges.size()) fitting.emplace_back(each.cause, edges);
    all.insert(all.end(), edges.begin(), edges.end());
  }
  if (fitting.empty()) return std::nullopt;
  std::ranges::sort(all);
  const harness::Edges taken = tester->taken_of(all);
  const auto is_taken = [&](harness::Edge edge) { return std::ranges::binary_search(taken, edge); };
  const auto cures = [&](harness::Edge edge) { return tester->is_right_without(edge); };
  for (const auto& [cause, edges] : fitting) {
    if (std::ranges::all_of(edges, is_taken) && std::ranges::all_of(edges, cures) &&
        hit.has_cause_with(edges))
      return !are_sure || tester->is_always_wrong() ? std::optional(cause) : std::nullopt;
  }
  return std::nullopt;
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
    disposition = baseline != nullptr && is_wrong_on(*baseline, stored.subject, hit.judgement(),
                                                     hit.options().limits)
                      ? Disposition{Inherited, "the baseline gets it wrong too"}
                      : identify(hit);
  }
  if (!kept.empty() && disposition.kind == Lookalike)
    HitStore::mark_as_lookalike(kept, disposition.name);
  if (kept.empty() || disposition.kind >= Surplus) return disposition;
  if (disposition.kind != Refuted) {
    const bool is_explained = disposition.was_recognised || disposition.kind == Inherited;
    hits.settle(kept, is_explained ? Place::Explained : Place::Reduced, disposition.name);
    return disposition;
  }

  // Only its own build can refute a hit, and only with limits that let the program be judged.
  const harness::Judgement& judgement = hit.judgement();
  const bool is_past_limits = judgement.verdict == harness::Verdict::Inconclusive &&
                              judgement.runs.size() == 1 && is_from_earlier_run(stored);
  // But a lookalike is likely to be right since its cause is fixed, and they would pile up.
  const bool may_refute = stored.can_be_refuted_on(target.info()) || stored.is_lookalike;
  if (was_kept && (!may_refute || is_past_limits)) return {Unjudged};
  hits.settle(kept, Place::Refuted,
              judgement.detail.empty() ? "it did not diverge again" : judgement.detail);
  return disposition;
}

Disposition Pipeline::identify(Hit& hit) {
  prepare(hit.options().on_progress);
  while (true) {
    const std::vector<Shortcut> shortcuts = catalogue_.lock()->shortcuts();
    std::optional<std::size_t> recognised = recognise_as_found(hit, shortcuts);
    if (!recognised) {
      if (const std::optional<std::size_t> like = resemble(hit, shortcuts)) {
        const auto catalogue = catalogue_.lock();
        return {Lookalike, catalogue->listing_of(catalogue->causes().cause_of(*like)).name};
      }
      if (!hit.confirm()) return {Refuted};
      recognised = reduce_until_recognised(hit, shortcuts);
    }
    if (!recognised) {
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

std::optional<std::size_t> Pipeline::recognise_as_found(Hit& hit,
                                                        std::span<const Shortcut> shortcuts) {
  harness::Target& target = hit.target();
  hit.options().on_progress(Step::Recognising);
  // A reduction keeps a sanitizer's report or an assertion, which would then be all its signature.
  std::optional<Signature> plain = hit.of_full_buffer();
  if (!plain && puts_off_flips(target)) plain = signature_of_report(hit.judgement());
  if (plain) {
    const Witness witness = {.signature = *plain,
                             .introduced_in = hit.is_introduced() ? target.info().build_id : ""};
    if (const std::optional<std::size_t> cause = catalogue_.lock()->match(witness)) return cause;
  }
  return recognise(hit, hit.as_found(), shortcuts, /*are_sure=*/true);
}

// Once a hit has been reduced, little is left to save.
std::optional<std::size_t> Pipeline::resemble(Hit& hit, std::span<const Shortcut> shortcuts) {
  if (!hit.options().lookalike_waits || hit.as_found() == nullptr || hit.is_under_way())
    return std::nullopt;
  const bool is_introduced = hit.is_introduced();
  const std::string warning = stray_warning_in(hit.judgement());
  // What is preloaded is compiled before any branch can be flipped, and is dear to reduce.
  const auto preloads = [](const harness::Subject& subject) {
    return subject.ini.contains("opcache.preload");
  };
  const auto is_alike = [&](const Witness& other) {
    return (!warning.empty() && other.signature.stray_warning == warning &&
            other.signature.flips.found.empty()) ||
           (preloads(hit.stored().subject) && preloads(other.reproducer.subject) &&
            other.symptom.kind == hit.judgement().kind);
  };
  const std::optional<std::size_t> cause = catalogue_.lock()->cause_with(is_alike, is_introduced);
  return cause ? cause : recognise(hit, hit.as_found(), shortcuts, /*are_sure=*/false);
}

// In a large program, one flip of a fingerprint may meet code that it breaks.
std::optional<std::size_t> Pipeline::reduce_until_recognised(Hit& hit,
                                                             std::span<const Shortcut> shortcuts) {
  // What other jobs have filed by now is a matter of timing, and must not steer a reduction.
  std::vector<std::string> known_flips;
  for (const Shortcut& each :
       hit.options().turn != nullptr ? std::span(std::as_const(first_shortcuts_)) : shortcuts) {
    if (each.is_sure && hit.as_found() != nullptr) known_flips.push_back(each.edges.front());
  }
  std::optional<std::size_t> cause;
  hit.reduce(edges_named(hit.target(), known_flips), [&](FlipTester* rough) {
    cause = recognise(hit, rough, shortcuts, /*are_sure=*/true);
    return cause.has_value();
  });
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
