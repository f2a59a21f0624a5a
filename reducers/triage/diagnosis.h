// Finds out by experiment what a reduced program's bug depends on.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "reducers/triage/bisection.h"
#include "reducers/triage/neighbourhood.h"
#include "reducers/triage/signature.h"

namespace offtrace::reducers {

struct Diagnosis {
  Bisection bisection;
  std::vector<Experiment> experiments;
  Signature signature;
};

// `divergence` is the oracle's judgement of `reproducer`. `on_progress` may throw.
Diagnosis diagnose(
    diff::Target& target, const Reproducer& reproducer, const diff::Judgement& divergence,
    Effort effort = Effort::Thorough, const std::function<void()>& on_progress = [] {});

// Adds what a report needs and a signature does not. `versions` are other builds to try.
void add_details(diff::Target& target, const Reproducer& reproducer,
                 const diff::Judgement& divergence, std::span<const diff::Target* const> versions,
                 Diagnosis& diagnosis, const std::function<void()>& on_progress);

}  // namespace offtrace::reducers
