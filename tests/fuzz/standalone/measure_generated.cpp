// Usage: measure_generated agreement|heat PHP COUNT
//
// Runs the programs of the seeds 1 to COUNT through PHP's fork server, and prints counts as JSON.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/diff/builtin/worker.h"
#include "engine/diff/target.h"
#include "engine/syntax/printer.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/generator/generator.h"

namespace {

using namespace offtrace;
using nlohmann::json;

diff::Program program_for(std::uint64_t seed, const diff::Target& target) {
  return {syntax::print(fuzz::generate(seed, fuzz::profile_for(target.info())).tree)};
}

// The seeds on which our interpreter and PHP's, with opcache off, differ.
json measure_agreement(const std::string& path, std::uint64_t count) {
  const auto engine = diff::open_target({});
  const auto php = diff::open_target({.php = path});
  json differing = json::array();
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    const diff::Program program = program_for(seed, *engine);
    const diff::Outcome ours = engine->run(program, {}, {});
    if (ours.end != diff::End::Finished || !same_behaviour(ours, php->run(program, {}, {})))
      differing.push_back(seed);
  }
  return {{"differing", differing}};
}

// A program that the JIT crashes or hangs on counts as not having ended.
json measure_heat(const std::string& path, std::uint64_t count) {
  diff::Ini thresholds;
  for (const std::string counter : {"loop", "func", "return", "side_exit"})
    thresholds["opcache.jit_hot_" + counter] = "2";
  const auto php = diff::open_target({.php = path, .ini = thresholds});
  const diff::Configuration tracing = php->matrix({})[1];
  int ended = 0;
  int compiled = 0;
  int side_traced = 0;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    const diff::Outcome outcome =
        php->run(program_for(seed, *php), tracing, {.limits = {.timeout = support::Seconds(1)}});
    ended += outcome.end == diff::End::Finished && outcome.exit_code == 0;
    compiled += outcome.jit.ran;
    side_traced += outcome.jit.side_traces > 0;
  }
  return {{"ended", ended}, {"compiled", compiled}, {"side_traced", side_traced}};
}

}  // namespace

int main(int argc, char** argv) try {
  diff::serve_if_worker(argc, argv);
  if (argc != 4) return 2;
  const auto measure = std::string_view(argv[1]) == "heat" ? measure_heat : measure_agreement;
  fmt::print("{}\n", measure(argv[2], std::stoull(argv[3])).dump());
} catch (const std::exception& error) {
  std::fprintf(stderr, "measure_generated: %s\n", error.what());
  return 1;
}
