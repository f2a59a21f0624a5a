#include "triage/experiments/full_buffer.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/text.h"
#include "triage/pipeline/pipeline.h"

namespace offtrace::triage {
namespace {

using harness::Configuration;
using harness::Mode;

// Its JIT gets a `%` wrong with any buffer, and any long program with a small one.
class Cramped final : public harness::Target, private harness::TargetProfile {
 public:
  Cramped() : TargetProfile({.name = "a cramped JIT", .family = {"cramped"}}) {}

  const TargetProfile& profile() const override { return *this; }
  std::unique_ptr<Target> clone() const override { return std::make_unique<Cramped>(); }
  std::optional<Configuration> with_room_to_spare(const Configuration& given) const override {
    return given.ini.empty() ? std::nullopt : std::optional(Configuration{given.mode});
  }

  harness::Outcome run(const harness::Subject& subject, const Configuration& configuration,
                       const harness::RunOptions& /*options*/) override {
    const bool compiles = configuration.mode != Mode::Interpreter;
    const bool fills = configuration.ini.contains("buffer") && subject.script.size() > 40;
    const bool slips = compiles && (fills || support::contains(subject.script, " % "));
    return {.output = slips ? "wrong" : "right", .jit = {.ran = compiles}};
  }
};

TEST(FullBuffer, ItsHitsShareAFindingUnreducedAndTakeInNoOtherBug) {
  const support::ScratchFolder folder;
  Cramped target;
  Pipeline pipeline({&target}, {.folder = folder / "out"});
  const Configuration small = {Mode::Tracing, {{"buffer", "small"}}};
  const auto file = [&](const std::string& script) {
    Hit hit(target, {.subject = {script}},
            harness::Oracle(target, {}).glance({script}, {&small, 1}), {});
    return pipeline.process(hit);
  };
  const Disposition first = file("<?php $first = 1 + 2; $second = $first * 3; echo $second;");
  EXPECT_THAT(first.finding.value().title, testing::HasSubstr("once its buffer is full"));
  const Disposition second =
      file("<?php foreach (['one', 'two'] as $word) { echo strlen($word); }");
  EXPECT_EQ(second.name, first.name);
  EXPECT_TRUE(second.was_recognised);
  EXPECT_EQ(file("<?php $first = 1 + 2; $second = $first % 3; echo $second;").kind,
            Disposition::Kind::New);
}

}  // namespace
}  // namespace offtrace::triage
