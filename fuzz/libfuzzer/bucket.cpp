#include "fuzz/libfuzzer/bucket.h"

#include <fmt/core.h>

#include "engine/jit/compilation.h"
#include "harness/model/bisection.h"
#include "reducers/reducer.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

using harness::Outcome;
using harness::builtin::EngineRequest;
using support::contains;

// About twice what a generated program needs, and a second or two under the sanitizers.
constexpr std::uint64_t kMostReductionTests = 400;

// ClusterFuzz erases digits from a bucket's name, so the hash is spelled in letters.
std::string in_letters(std::uint64_t hash) {
  std::string letters;
  for (; letters.size() < 8; hash /= 26) letters += static_cast<char>('a' + hash % 26);
  return letters;
}

// Which instruction, register or value a checker stumbles over first is chance.
std::string complaint_of_checker(const std::string& message) {
  if (message.starts_with("reference counts")) return "reference counts";
  if (!message.starts_with("allocation checker")) return harness::signature_of_check(message);
  if (contains(message, "the snapshot")) return "allocation checker: a snapshot";
  return contains(message, " in spill") ? "allocation checker: a spill slot"
                                        : "allocation checker: a register";
}

std::string place_of_wrong_exit(const std::string& shape) {
  if (contains(shape, "exception")) return "a missed exception";
  if (contains(shape, "outer")) return "a wrong slot in an outer frame";
  return contains(shape, "memory") ? "a wrong slot in memory" : "a wrong value or path";
}

// A request that is known to go wrong, made simpler for as long as it still does.
class FailingRequest final : public reducers::Predicate {
 public:
  explicit FailingRequest(const EngineRequest& request)
      : request_(request), source_(request.source) {}

  // What a long program needs besides is mostly there by chance.
  void shrink() {
    source_ = reducers::reduce(*this, {.subject = {source_}},
                               {.most_tests = kMostReductionTests, .reduce_settings = false})
                  .best.subject.script;
  }

  // If so, the setting stays: one alone also cures by chance.
  bool can_do_with(const std::string& setting, const std::string& value) {
    if (!with(setting, value).difference) return false;
    request_.settings[setting] = value;
    return true;
  }

  Outcome result() const { return run(request_, source_).result; }

  // Such as "fold And (nested)".
  std::string first_bad_rewrite() const {
    const auto at = [&](std::uint32_t fuel) { return with("fuel", std::to_string(fuel)); };
    const auto is_wrong = [&](std::uint32_t fuel) { return at(fuel).difference.has_value(); };
    return at(harness::first_wrong(result().rewrites, is_wrong).value_or(0)).result.last_rewrite;
  }

 private:
  static Comparison run(EngineRequest request, std::string_view source) {
    request.source = source;
    return compare_with_interpreter(std::move(request));
  }
  Comparison with(const std::string& setting, const std::string& value) const {
    EngineRequest changed = request_;
    changed.settings[setting] = value;
    return run(std::move(changed), source_);
  }

  bool holds(const reducers::Reproducer& candidate, unsigned /*job*/) override {
    return run(request_, candidate.subject.script).difference.has_value();
  }
  bool needs_sound_programs() const override { return true; }

  EngineRequest request_;
  std::string source_;
};

// The narrowest part of the JIT that the bug cannot do without.
std::string part_of_jit(FailingRequest failing) {
  failing.shrink();
  for (const char* stress : {"hot_side_exit", "force_exit", "shuffle_registers"})
    failing.can_do_with(stress, "0");
  if (!failing.can_do_with("registers", "32")) return "few registers";
  std::string part;
  for (const jit::PassSwitch& pass : jit::kPassSwitches) {
    if (!failing.can_do_with(std::string(pass.name), "0") && part.empty()) part = pass.name;
  }
  if (part == "fold") {  // which is many rules
    const std::string rewrite = failing.first_bad_rewrite();
    if (rewrite.starts_with("fold")) part += rewrite.substr(rewrite.find(" ("));
  }
  if (!part.empty() && part != "peel") return part;
  return fmt::format("{}: {}", part.empty() ? "no pass" : part,
                     place_of_wrong_exit(failing.result().wrong_exit_shape));
}

}  // namespace

std::string bucket_line(std::string_view kind, std::string_view cause) {
  return fmt::format("ASSERTION FAILED: {} FuzzerHash={}\n", kind,
                     in_letters(support::stable_hash(cause)));
}

bool is_named_by_checker(const Outcome& result) {
  return result.end == harness::End::CheckFailed && result.first_wrong_exit.empty();
}

std::string cause_of(const EngineRequest& request, const Outcome& wrong) {
  if (is_named_by_checker(wrong)) return complaint_of_checker(wrong.message);
  EngineRequest without_jit = request;
  without_jit.mode = harness::Mode::Optimizer;
  if (compare_with_interpreter(without_jit).difference) return "the optimizer";
  return "the JIT, with " + part_of_jit(FailingRequest(request));
}

}  // namespace offtrace::fuzz
