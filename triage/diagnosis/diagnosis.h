// Finds out by experiment what a reduced program's bug depends on.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "harness/bisection.h"
#include "triage/causes/signature.h"
#include "triage/diagnosis/neighbourhood.h"

namespace offtrace::triage {

struct Diagnosis {
  harness::Bisection bisection;
  std::vector<Experiment> experiments;
  Signature signature;
};

// `divergence` is the oracle's judgement of `reproducer`. `on_progress` may throw.
Diagnosis diagnose(
    harness::Target& target, const reducers::Reproducer& reproducer,
    const harness::Judgement& divergence, const std::function<void()>& on_progress = [] {});

// Adds what a report needs and a signature does not. `versions` are other builds to try.
void add_details(harness::Target& target, const reducers::Reproducer& reproducer,
                 const harness::Judgement& divergence,
                 std::span<const harness::Target* const> versions, Diagnosis& diagnosis,
                 const std::function<void()>& on_progress);

}  // namespace offtrace::triage
