// Predicates that judge by a program's text, so that a test decides exactly what is interesting.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "engine/syntax/printer.h"
#include "harness/builtin/builtin_target.h"
#include "harness/model/target.h"
#include "reducers/predicate.h"
#include "support/text.h"

namespace offtrace::reducers {

// A target that, like PHP, has a switch, and a setting that gives the mode by digits or by name.
class JitByDigits final : public harness::TargetProfile {
  bool is_switch(std::string_view setting) const override {
    return setting == "opcache.enable_cli" || setting == "opcache.jit";
  }

  harness::Configuration with_mode_by_name(harness::Configuration configuration) const override {
    if (configuration.ini.contains("opcache.jit"))
      configuration.ini["opcache.jit"] = name_of(configuration.mode);
    return configuration;
  }
};

// It runs programs only in the built-in interpreter, for the passes that ask for values.
class Wanting : public Predicate {
 public:
  using Test = std::function<bool(const Reproducer&)>;

  explicit Wanting(Test test) : test_(std::move(test)) {}

  bool holds(const Reproducer& candidate, unsigned /*job*/) override { return test_(candidate); }
  const harness::TargetProfile& profile() const override { return profile_; }
  bool needs_sound_programs() const override { return true; }
  std::optional<std::string> reference_output(const harness::Subject& subject) override {
    return engine_->run(subject, {}, {}).output;
  }

 private:
  Test test_;
  JitByDigits profile_;
  std::unique_ptr<harness::Target> engine_ = harness::builtin::open();
};

inline Wanting::Test text_has(std::vector<std::string> parts) {
  return [parts = std::move(parts)](const Reproducer& candidate) {
    return std::ranges::all_of(parts, [&](const std::string& part) {
      return support::contains(candidate.subject.script, part);
    });
  };
}

// Holds if the built-in interpreter prints exactly this.
inline Wanting::Test prints(std::string output) {
  const std::shared_ptr<harness::Target> engine = harness::builtin::open();
  return [engine, output = std::move(output)](const Reproducer& candidate) {
    return engine->run(candidate.subject, {}, {}).output == output;
  };
}

inline std::string php(const std::string& code) {
  return syntax::format("<?php " + code);
}

}  // namespace offtrace::reducers
