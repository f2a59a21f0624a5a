// Predicates that judge by a program's text, so that a test decides exactly what is interesting.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "engine/diff/target.h"
#include "engine/syntax/printer.h"
#include "reducers/predicate.h"
#include "support/text.h"

namespace offtrace::reducers {

// It runs programs only in the built-in interpreter, for the passes that ask for values.
class Wanting : public Predicate {
 public:
  using Test = std::function<bool(const Reproducer&)>;

  explicit Wanting(Test test) : test_(std::move(test)) {}

  bool holds(const Reproducer& candidate, unsigned /*job*/) override { return test_(candidate); }
  bool needs_sound_programs() const override { return true; }
  std::optional<std::string> reference_output(const diff::Program& program) override {
    return engine_->run(program, {}, {}).output;
  }

 private:
  Test test_;
  std::unique_ptr<diff::Target> engine_ = diff::open_target({});
};

inline Wanting::Test text_has(std::vector<std::string> parts) {
  return [parts = std::move(parts)](const Reproducer& candidate) {
    return std::ranges::all_of(parts, [&](const std::string& part) {
      return support::contains(candidate.program.source, part);
    });
  };
}

// Holds if the built-in interpreter prints exactly this.
inline Wanting::Test prints(std::string output) {
  const std::shared_ptr<diff::Target> engine = diff::open_target({});
  return [engine, output = std::move(output)](const Reproducer& candidate) {
    return engine->run(candidate.program, {}, {}).output == output;
  };
}

inline std::string php(const std::string& code) {
  return syntax::format("<?php " + code);
}

}  // namespace offtrace::reducers
