// The causes that are known so far, and which of them a hit has.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "reducers/cures/survey.h"
#include "reducers/triage/signature.h"

namespace offtrace::fuzz {

// Any number of threads may use it at once, each with its own target.
class Causes {
 public:
  // Cures are sought on targets that have the same code as this one.
  explicit Causes(const diff::Target& target) : code_id_(target.code_id()) {}

  // Returns the cause's index. If it has no cures for this code, they are found from `reproducer`
  // when a hit comes that may share them.
  std::size_t add(reducers::Signature signature,
                  std::optional<reducers::Reproducer> reproducer = {});
  bool empty() const;
  reducers::Signature signature(std::size_t cause) const;

  // The closest of the causes from `first` up to `end`, if any is close enough.
  std::optional<std::size_t> match(const reducers::Signature& signature, std::size_t first = 0,
                                   std::size_t end = SIZE_MAX,
                                   double least = reducers::kSameCause) const;
  // Takes in the cures of a hit that has this cause. Returns those that they share, the most
  // telling first.
  diff::Edges learn_from_repeat(std::size_t cause, const reducers::Cures& cures);

  bool can_cure_on(const diff::Target& target) const;
  // The slow way to a program's cause, which also readies the causes that it may match.
  reducers::Cures find_cures(diff::Target& target, const reducers::Reproducer& reproducer,
                             const std::function<void()>& on_progress);

  // The quick way: a cause whose cures, or most of their weight, work on the program too.
  struct Recognition {
    reducers::Signature signature;
    reducers::Cures cures;  // those that worked
  };
  std::optional<Recognition> recognise(diff::Target& target,
                                       const reducers::Reproducer& reproducer) const;

 private:
  // A cause whose cures have not been sought.
  struct Uncured {
    reducers::Reproducer reproducer;
    std::shared_ptr<const reducers::Specimen> specimen;
  };

  const reducers::Survey& survey(diff::Target& target);
  void seek_cures_like(const reducers::Cures& cures, std::size_t cause, diff::Target& target,
                       const std::function<void()>& on_progress);
  std::vector<reducers::Signature> signatures() const;

  const std::string code_id_;
  std::mutex survey_mutex_;
  std::optional<reducers::Survey> survey_;

  mutable std::mutex mutex_;
  std::vector<reducers::Signature> signatures_;
  std::map<std::size_t, Uncured> uncured_;
};

}  // namespace offtrace::fuzz
