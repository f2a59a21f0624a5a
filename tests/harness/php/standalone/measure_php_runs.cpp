// Takes the figures of scripts/benchmarks/real_php.py that need a Target at first hand.
//
//   measure_php_runs compare PHP FOLDER   forked against fresh runs, in turns
//   measure_php_runs soak PHP FOLDER RUNS
//
// The programs are the files in FOLDER. Each line of output is a name and a number.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "harness/model/target.h"
#include "harness/php/php_target.h"
#include "support/files.h"

namespace offtrace::harness {
namespace {

namespace fs = std::filesystem;

std::vector<Subject> read_programs(const fs::path& folder) {
  std::vector<fs::path> paths(fs::directory_iterator(folder), {});
  std::sort(paths.begin(), paths.end());
  std::vector<Subject> programs(paths.size());
  std::transform(paths.begin(), paths.end(), programs.begin(), [](const fs::path& path) {
    Subject subject(support::read_file(path));
    subject.place = {std::filesystem::current_path(), path, true};
    return subject;
  });
  return programs;
}

std::vector<Configuration> reference_and_matrix(const Target& target) {
  std::vector<Configuration> configurations = target.profile().matrix({});
  configurations.emplace_back();
  return configurations;
}

bool are_alike(const Outcome& left, const Outcome& right) {
  return same_behaviour(left, right) && left.jit.root_traces == right.jit.root_traces &&
         left.jit.side_traces == right.jit.side_traces;
}

void compare(Target& target, const std::vector<Subject>& programs) {
  constexpr std::size_t kTurn = 100;
  const std::vector<Configuration> configurations = reference_and_matrix(target);
  const auto run = [&](std::size_t index, bool fresh) {
    return target.run(programs[index], configurations[index % configurations.size()],
                      {.fresh_process = fresh});
  };
  // A campaign pays for starting its servers once.
  for (const Configuration& configuration : configurations) target.run({}, configuration, {});

  std::vector<Outcome> forked;
  std::vector<Outcome> fresh;
  support::Seconds forked_time{};
  support::Seconds fresh_time{};
  const auto take_turn = [&](std::vector<Outcome>& outcomes, support::Seconds& total) {
    const support::Stopwatch stopwatch;
    const std::size_t end = std::min(programs.size(), outcomes.size() + kTurn);
    while (outcomes.size() < end) outcomes.push_back(run(outcomes.size(), &outcomes == &fresh));
    total += stopwatch.elapsed();
  };
  while (fresh.size() < programs.size()) {
    take_turn(forked, forked_time);
    take_turn(fresh, fresh_time);
  }

  int unlike = 0;
  int unsteady = 0;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    if (are_alike(forked[index], fresh[index])) continue;
    // A miscompile that prints an address is unlike itself in any two processes.
    const bool steady = are_alike(fresh[index], run(index, true));
    ++(steady ? unlike : unsteady);
    if (steady)
      fmt::print(stderr, "unlike: {}\n", programs[index].place.value_or(Place()).script.string());
  }
  fmt::print("forked_seconds {}\nfresh_seconds {}\nunlike {}\nunsteady {}\n", forked_time.count(),
             fresh_time.count(), unlike, unsteady);
}

// Of this process and its servers.
void print_resources(std::string_view when) {
  std::vector<pid_t> processes = {getpid()};
  std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
  for (pid_t child = 0; children >> child;) processes.push_back(child);
  long kibibytes = 0;
  long descriptors = 0;
  for (const pid_t process : processes) {
    long pages = 0;
    long resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> resident;
    kibibytes += resident * 4;
    descriptors += std::distance(fs::directory_iterator(fmt::format("/proc/{}/fd", process)), {});
  }
  fmt::print("{0}_processes {1}\n{0}_kibibytes {2}\n{0}_descriptors {3}\n{0}_files {4}\n", when,
             processes.size(), kibibytes, descriptors,
             std::distance(fs::recursive_directory_iterator(fs::temp_directory_path()), {}));
}

void soak(Target& target, const std::vector<Subject>& programs, std::size_t runs) {
  const std::vector<Configuration> configurations = reference_and_matrix(target);
  for (std::size_t index = 0; index < runs; ++index) {
    if (index == runs / 10) print_resources("early");
    const Configuration& configuration = configurations[index % configurations.size()];
    // Now and then a run takes its server with it.
    if (index % 1000 == 500)
      target.run({"<?php for (;;) echo 'flood';"}, configuration, {.limits = {.max_output = 999}});
    target.run(programs[index / configurations.size() % programs.size()], configuration, {});
  }
  print_resources("late");
}

}  // namespace
}  // namespace offtrace::harness

int main(int argc, char** argv) try {
  using namespace offtrace::harness;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::unique_ptr<Target> target = php::open({.path = arguments.at(1)});
  const std::vector<Subject> programs = read_programs(arguments.at(2));
  if (arguments[0] == "compare") {
    compare(*target, programs);
  } else {
    soak(*target, programs, std::stoul(arguments.at(3)));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
