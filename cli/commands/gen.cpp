// offtrace gen: writes generated programs.
#include <fmt/core.h>

#include <filesystem>

#include "cli/options/paths.h"
#include "cli/terminal/console.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/target_programs.h"
#include "harness/php/php_target.h"
#include "support/error.h"
#include "support/files.h"
#include "support/interrupt.h"

namespace offtrace::cli {
namespace {

class GenCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("--seed", "N", seed_, "The first program's seed; the next has N + 1 (default: 0)");
    usage.option("--count", "K", count_, "How many programs to write (default: 1)");
    usage.option("--out", "DIR", out_, "Write DIR/<seed>.php, and not to standard output");
    usage.option("--php", "PATH", php_, "Write for this PHP, and not for the built-in engine");
    usage.examples = {"offtrace gen --seed 7",
                      "offtrace gen --seed 1 --count 100 --out programs --php php"};
  }

  int run() override {
    if (count_ > 1 && !out_) throw support::Error("--count above 1 needs --out DIR");
    const fuzz::Profile profile =
        php_ ? fuzz::profile_for(harness::php::open({.path = *php_, .fork_server = false})->info())
             : fuzz::Profile::for_engine();
    for (std::uint64_t made = 0; made < count_; ++made) {
      support::throw_if_interrupted();
      const std::string source = syntax::print(fuzz::generate(seed_ + made, profile).tree);
      if (out_) {
        const auto file = std::filesystem::path(*out_) / fmt::format("{}.php", seed_ + made);
        check_replaceable(file, "the program of that seed",
                          [&](std::string_view text) { return text == source; });
        support::write_file(file, source);
      } else {
        print(source);
      }
    }
    return kExitNothingFound;
  }

 private:
  std::uint64_t seed_ = 0;
  std::uint64_t count_ = 1;
  std::optional<std::string> out_;
  std::optional<std::string> php_;
};

}  // namespace

std::unique_ptr<Command> make_gen() {
  return std::make_unique<GenCommand>();
}

}  // namespace offtrace::cli
