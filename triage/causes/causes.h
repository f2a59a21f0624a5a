// The causes that are known so far, and which of them a hit has.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "triage/causes/signature.h"
#include "triage/cures/survey.h"
#include "triage/tuning.h"

namespace offtrace::triage {

// Makes a short, hot program for a Survey, and another for each seed.
using OrdinaryProgram = std::function<harness::Subject(std::uint64_t seed)>;

// Any number of threads may use it at once, each with its own target.
class Causes {
 public:
  // Cures are sought on targets that have the same code as this one.
  Causes(harness::Target& target, OrdinaryProgram ordinary_program);

  // Returns the cause's index. If it has no cures for this code, they are found from `reproducer`
  // when a hit comes that may share them.
  std::size_t add(Signature signature, std::optional<reducers::Reproducer> reproducer = {});
  bool empty() const;
  Signature signature(std::size_t cause) const;

  // The closest of the causes from `first` up to `end`, if any is close enough.
  std::optional<std::size_t> match(const Signature& signature, std::size_t first = 0,
                                   std::size_t end = SIZE_MAX,
                                   double least = tuning::kSameCause) const;
  // Takes in the cures of a hit that has this cause. Returns those that they share, the most
  // telling first.
  harness::Edges learn_from_repeat(std::size_t cause, const Cures& cures);

  bool can_cure_on(harness::Target& target) const;
  // The slow way to a program's cause, which also readies the causes that it may match.
  Cures find_cures(harness::Target& target, const reducers::Reproducer& reproducer,
                   const std::function<void()>& on_progress);

  // The quick way: a cause whose cures, or most of their weight, work on the program too.
  struct Recognition {
    Signature signature;
    Cures cures;  // those that worked
  };
  std::optional<Recognition> recognise(harness::Target& target,
                                       const reducers::Reproducer& reproducer) const;

 private:
  // A cause whose cures have not been sought.
  struct Uncured {
    reducers::Reproducer reproducer;
    std::shared_ptr<const Specimen> specimen;
  };

  const Survey& survey(harness::Target& target);
  void seek_cures_like(const Cures& cures, std::size_t cause, harness::Target& target,
                       const std::function<void()>& on_progress);
  std::vector<Signature> signatures() const;

  const std::string code_id_;
  OrdinaryProgram ordinary_program_;
  std::mutex survey_mutex_;
  std::optional<Survey> survey_;

  mutable std::mutex mutex_;
  std::vector<Signature> signatures_;
  std::map<std::size_t, Uncured> uncured_;
};

}  // namespace offtrace::triage
