// Usage: measure_generated agreement|heat PHP COUNT
//
// Runs the programs of the seeds 1 to COUNT through PHP's fork server, and prints counts as JSON.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/target_programs.h"
#include "harness/builtin/builtin_target.h"
#include "harness/builtin/worker.h"
#include "harness/model/target.h"
#include "harness/php/php_target.h"

namespace {

using namespace offtrace;
using nlohmann::json;

harness::Subject program_for(std::uint64_t seed, const harness::Target& target) {
  return {syntax::print(fuzz::generate(seed, fuzz::profile_for(target.info())).tree)};
}

// The seeds on which our interpreter and PHP's, with opcache off, differ.
json measure_agreement(const std::string& path, std::uint64_t count) {
  const auto engine = harness::builtin::open();
  const auto php = harness::php::open({.path = path});
  json differing = json::array();
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    const harness::Subject subject = program_for(seed, *engine);
    const harness::Outcome ours = engine->run(subject, {}, {});
    if (ours.end != harness::End::Finished || !same_behaviour(ours, php->run(subject, {}, {})))
      differing.push_back(seed);
  }
  return {{"differing", differing}};
}

// A program that the JIT crashes or hangs on counts as not having ended.
json measure_heat(const std::string& path, std::uint64_t count) {
  harness::Ini thresholds;
  for (const std::string counter : {"loop", "func", "return", "side_exit"})
    thresholds["opcache.jit_hot_" + counter] = "2";
  const auto php = harness::php::open({.path = path, .ini = thresholds});
  const harness::Configuration tracing = php->profile().matrix({})[1];
  int ended = 0;
  int compiled = 0;
  int side_traced = 0;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    const harness::Outcome outcome =
        php->run(program_for(seed, *php), tracing, {.limits = {.timeout = support::Seconds(1)}});
    ended += outcome.end == harness::End::Finished && outcome.exit_code == 0;
    compiled += outcome.jit.ran;
    side_traced += outcome.jit.side_traces > 0;
  }
  return {{"ended", ended}, {"compiled", compiled}, {"side_traced", side_traced}};
}

}  // namespace

int main(int argc, char** argv) try {
  harness::builtin::serve_if_worker(argc, argv);
  if (argc != 4) return 2;
  const auto measure = std::string_view(argv[1]) == "heat" ? measure_heat : measure_agreement;
  fmt::print("{}\n", measure(argv[2], std::stoull(argv[3])).dump());
} catch (const std::exception& error) {
  std::fprintf(stderr, "measure_generated: %s\n", error.what());
  return 1;
}
