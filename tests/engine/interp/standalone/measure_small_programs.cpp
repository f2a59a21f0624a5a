// Prints the processor time that each stage of a run takes, in microseconds a program, over the
// files that it is given. scripts/bench runs it.
#include <fmt/core.h>

#include <ctime>

#include "engine/bytecode/compiler.h"
#include "engine/interp/machine.h"
#include "engine/runtime/heap.h"
#include "engine/syntax/parser.h"
#include "support/files.h"

namespace offtrace {
namespace {

constexpr std::array kStages = {"parse", "compile", "set up and tear down", "interpret"};

// Goes through the stages up to `last`.
void run_stages(const std::string& source, std::size_t last) {
  const syntax::Node file = syntax::parse(source);
  if (last == 0) return;
  const runtime::Heap heap(64U << 20);
  bytecode::Program program;
  bytecode::compile(file, program);
  if (last == 1) return;
  interp::Machine machine(program, {.max_steps = 10'000'000,
                                    .max_output = 1U << 20,
                                    .max_depth = 1000,
                                    .output = [](std::string_view) {}});
  if (last > 2) machine.run();
}

double least_microseconds(const std::vector<std::string>& sources, std::size_t last) {
  constexpr int kRounds = 5;
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int round = 0; round < kRounds; ++round) {
    const std::clock_t start = std::clock();
    for (const std::string& source : sources) run_stages(source, last);
    least = std::min(least, std::clock() - start);
  }
  return 1e6 * static_cast<double>(least) / CLOCKS_PER_SEC / static_cast<double>(sources.size());
}

void measure(std::span<char*> paths) {
  std::vector<std::string> sources;
  for (const char* path : paths) sources.push_back(support::read_file(path));
  double before = 0;
  for (std::size_t stage = 0; stage < kStages.size(); ++stage) {
    const double total = least_microseconds(sources, stage);
    fmt::print("{}: {:.0f}\n", kStages[stage], total - before);
    before = total;
  }
}

}  // namespace
}  // namespace offtrace

int main(int count, char** arguments) {
  try {
    offtrace::measure(std::span(arguments, count).subspan(1));
    return 0;
  } catch (const offtrace::runtime::Stop& stop) {
    fmt::print(stderr, "a program did not finish: {}\n", stop.message);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 1;
}
