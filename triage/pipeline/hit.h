// One divergent program on its way to a cause, with all that has been learnt of it.
//
// Each step is dearer than the last, and is taken only once, when it is first asked for. So a
// pipeline can go over a hit again, after other jobs have filed theirs, at next to no cost.
#pragma once

#include "support/in_order.h"
#include "triage/experiments/flip_tester.h"
#include "triage/pipeline/diagnoser.h"
#include "triage/store/hit_store.h"

namespace offtrace::triage {

struct HitOptions {
  harness::Limits limits = harness::kGenerousLimits;
  harness::Target* baseline = nullptr;  // only what it gets right counts
  harness::Target* previous = nullptr;  // a clone of Pipeline::previous()
  Progress on_progress = [](Step) {};
  // With one, hits are filed in the order of their turns, and the number of jobs changes no result.
  support::Turns::Turn* turn = nullptr;
  bool lookalike_waits = false;  // see Disposition
  // Hears of each program that goes wrong in another way, as soon as a reduction meets it.
  std::function<void(const reducers::OtherBug&)> on_other_bug;
  // How far the campaign had come.
  std::uint64_t programs_before = 0;
  double seconds_before = 0;
};

// One run in each usual configuration and in the hit's own, the simplest first.
harness::Judgement glance_at(const StoredHit& hit, harness::Target& target,
                             const harness::OracleOptions& options);

class Hit {
 public:
  // `stored` has no file unless it already waits in the pipeline's folder. `suspicion` is a glance.
  Hit(harness::Target& target, StoredHit stored, harness::Judgement suspicion, HitOptions options);

  // For what is left of an application, which needs no more reducing.
  Hit(harness::Target& target, const reducers::Reduction& reduction, HitOptions options);

  harness::Target& target() const { return target_; }
  const StoredHit& stored() const { return stored_; }
  const HitOptions& options() const { return options_; }
  const harness::Judgement& judgement() const { return judgement_; }

  // The steps, in order. A tester is null where flips say nothing.
  const std::optional<Signature>& of_full_buffer();
  bool is_introduced();  // the baseline or the previous build gets it right
  FlipTester* as_found();
  bool confirm();
  // `is_recognised` is asked once no more statements can go, and a yes ends it there for now.
  void reduce(harness::Edges known_flips, const std::function<bool(FlipTester*)>& is_recognised);
  // Whether the cause with these flips is one of the hit's own. A reduction may slip into another.
  bool has_cause_with(std::span<const harness::Edge> flips);
  const Witness& diagnose(Diagnoser& diagnoser);
  // Adds what only a report needs. `versions` are the builds to try it on.
  void explain(const std::vector<harness::Target*>& versions);

  bool is_under_way() const { return is_confirmed_; }
  bool is_explained() const { return is_explained_; }
  const Finding& finding() const { return finding_; }

 private:
  reducers::ReduceOptions reduce_options();
  Flips flips_of_own_cause(Diagnoser& diagnoser);
  void test_rough(const reducers::Reproducer& reproducer);

  harness::Target& target_;
  StoredHit stored_;
  harness::Judgement judgement_;
  HitOptions options_;
  Finding finding_;
  std::optional<FlipTester> found_;
  std::optional<FlipTester> rough_;
  harness::Edges avoided_;  // the flips of the bugs that its reduction is kept out of
  std::optional<Witness> witness_;
  std::optional<std::optional<Signature>> of_full_buffer_;
  std::optional<bool> is_introduced_;
  bool is_confirmed_ = false;
  bool is_reduced_ = false;
  bool is_explained_ = false;
};

}  // namespace offtrace::triage
