// Asks whether variants of a user's application still go wrong, and remembers the answers.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "harness/oracle/oracle.h"
#include "reducers/application/phars.h"
#include "reducers/reproducer.h"

namespace offtrace::reducers {

using Answers = std::map<std::uint64_t, bool>;

class Trials {
 public:
  // `divergence` is the confirmed judgement of `subject`. `answers` may come from an earlier run on
  // the same sources, and gets the new ones. `on_trial` hears the name of the step.
  Trials(harness::Target& target, const harness::Subject& subject, const Texts& sources,
         const harness::Judgement& divergence, const harness::Limits& limits, Answers& answers,
         std::function<void(std::string_view)> on_trial);

  // The application, without its lines that vary by themselves.
  const Reproducer& original() const { return original_; }
  const harness::TargetProfile& profile() const { return target_.profile(); }
  const UnpackedPhars& phars() const { return phars_; }
  void begin_step(std::string_view name) { step_ = name; }

  // Whether it ends well in the interpreter, and otherwise in its configuration.
  // An edit that leaves a variable undefined may bring another bug out.
  enum class Warnings : std::uint8_t { Any, NoNewOnes };
  bool is_wrong(const Reproducer& variant, Warnings warnings = Warnings::Any);
  bool is_wrong(harness::Subject variant) {
    return is_wrong({std::move(variant), original_.configuration});
  }

  // Whether the original is right with these settings too, in a process of its own.
  bool is_right_with(const harness::Ini& settings);

  // The oracle's whole judgement, if it is that the variant goes wrong as the original does.
  std::optional<harness::Judgement> confirm(const Reproducer& variant);

  // What its prelude notes in the interpreter.
  std::string notes_of(const harness::Subject& variant);

 private:
  bool is_like_original(const harness::Judgement& judgement) const;

  harness::Target& target_;
  Reproducer original_;
  UnpackedPhars phars_;
  harness::Limits limits_;
  harness::Kind kind_;
  harness::Outcome reference_;
  bool is_noisy_;  // still, so that each difference has to be confirmed
  Answers& answers_;
  std::function<void(std::string_view)> on_trial_;
  std::string_view step_;
};

}  // namespace offtrace::reducers
