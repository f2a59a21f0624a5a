// Finds out by experiment what a reduced program's bug depends on.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "harness/model/bisection.h"
#include "triage/experiments/neighbourhood.h"
#include "triage/grouping/record.h"

namespace offtrace::triage {

struct Diagnosis {
  harness::Bisection bisection;
  std::vector<Observation> experiments;
  Signature signature;
  std::vector<Suspect> suspects;
};

// `divergence` is the oracle's judgement of `reproducer`. `on_progress` may throw.
Diagnosis diagnose(
    harness::Target& target, const reducers::Reproducer& reproducer,
    const harness::Judgement& divergence, const std::function<void()>& on_progress = [] {});

// The same with these flips. If there are any they tell the cause, and no experiment is made.
Diagnosis diagnose_with(Flips flips, harness::Target& target,
                        const reducers::Reproducer& reproducer,
                        const harness::Judgement& divergence,
                        const std::function<void()>& on_progress);

// Adds what a report needs and a signature does not. `versions` are other builds to try.
void add_details(harness::Target& target, const reducers::Reproducer& reproducer,
                 const harness::Judgement& divergence, std::span<harness::Target* const> versions,
                 Diagnosis& diagnosis, const std::function<void()>& on_progress);

}  // namespace offtrace::triage
