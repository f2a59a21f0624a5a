#include "harness/oracle/mode_choice.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness {

ModeChoice ModeChoice::parse(std::string_view list) {
  ModeChoice choice;
  bool has_all = false;
  for (std::string_view name : support::split(list, ',')) {
    name = support::trim(name);
    const Mode mode = find_mode(name).value_or(Mode::Interpreter);
    if (mode == Mode::Interpreter && name != "all" && name != "mine")
      throw support::Error(
          fmt::format("expected all, mine, optimizer, tracing or function, not '{}'", name));
    has_all |= name == "all";
    choice.has_own |= name == "mine";
    if (mode != Mode::Interpreter) choice.modes.insert(mode);
  }
  return has_all ? ModeChoice() : choice;
}

std::vector<Configuration> ModeChoice::rows(const TargetProfile& target,
                                            const Subject& subject) const {
  std::vector<Configuration> all = target.matrix(subject);
  if (is_all()) return all;
  const std::optional<Configuration> own = has_own ? target.own_row(subject) : std::nullopt;
  if (has_own && !own)
    throw support::Error(
        "--modes mine: your settings leave the JIT off, perhaps by a file in conf.d; give those "
        "that you would use, such as "
        "-d opcache.jit=tracing, or name a mode");
  for (const Mode mode : modes) {
    if (!first_in_mode(all, mode))
      throw support::Error(
          fmt::format("--modes: {} has no {} mode here", target.info.name, name_of(mode)));
  }
  std::erase_if(all,
                [&](const Configuration& row) { return !modes.contains(row.mode) || row == own; });
  if (own) all.insert(all.begin(), *own);
  return all;
}

}  // namespace offtrace::harness
