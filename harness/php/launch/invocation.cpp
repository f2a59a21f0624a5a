#include "harness/php/launch/invocation.h"

#include <fmt/core.h>

#include <cstdlib>
#include <span>

#include "harness/model/configuration.h"
#include "harness/php/knobs.h"
#include "harness/php/launch/test_runner.h"
#include "support/error.h"

namespace offtrace::harness::php {
namespace {

// Backstops for what memory_limit does not count, or a program that lifts it.
constexpr std::uint64_t kAddressSpace = std::uint64_t{2} << 30;
constexpr std::uint64_t kFileSize = 64U << 20;
constexpr std::uint64_t kFactorForCommand = 16;
// In a server's command line, for the name of each script to come.
constexpr std::size_t kRoomForName = 1024;
constexpr const char* kForEmulated = "QEMU_SET_ENV";

void fill(std::span<char> field, std::string_view text) {
  if (text.size() >= field.size())
    throw support::Error(fmt::format(
        "the program's path, environment or settings are longer than {} bytes", field.size()));
  field[text.copy(field.data(), text.size())] = '\0';
}

void prepend(Environment& environment, const char* variable, const std::string& entry) {
  const char* present =
      environment.contains(variable) ? environment[variable].c_str() : std::getenv(variable);
  environment[variable] =
      present != nullptr && *present != '\0' ? fmt::format("{}:{}", entry, present) : entry;
}

void load_library(Environment& environment, const LaunchOptions& options,
                  const ControlFolder& control) {
  const std::filesystem::path& library = options.preload_library.value();
  // qemu passes these on to php, and does not heed them itself.
  const auto add = [&](const char* variable, const std::string& entry) {
    if (!options.is_emulated) return prepend(environment, variable, entry);
    std::string& list = environment[kForEmulated];
    list += fmt::format("{}{}={}", list.empty() ? "" : ",", variable, entry);
  };
  // LD_PRELOAD cannot hold a path with a space in it, but LD_LIBRARY_PATH can.
  const bool has_space = library.native().find(' ') != std::string::npos;
  if (has_space) add("LD_LIBRARY_PATH", library.parent_path());
  add("LD_PRELOAD", has_space ? library.filename() : library);
  environment[protocol::kControlVariable] = control.path();
  environment["TMPDIR"] = control.path() / protocol::kToolFolder;
}

// The program is not to see the variables that only start php, nor to pass them on.
std::string changes_for_program(const Environment& wanted, const Environment& started_with) {
  std::string changes;
  for (const char* name : {"LD_PRELOAD", "LD_LIBRARY_PATH", "LD_BIND_NOW", "TMPDIR", kForEmulated,
                           protocol::kControlVariable, protocol::kServeVariable}) {
    const auto given = started_with.find(name);
    const char* value = given != started_with.end() ? given->second.c_str() : std::getenv(name);
    changes.append(value != nullptr ? fmt::format("{}={}", name, value) : name).push_back('\0');
  }
  for (const auto& [name, value] : wanted)
    changes.append(value.empty() ? name : fmt::format("{}={}", name, value)).push_back('\0');
  return changes;
}

// The log is for offtrace to read, and what is preloaded or cached in files belongs to one command.
bool is_for_children(const std::string& name, const std::string& value, const Subject& subject) {
  if (name == "opcache.preload") return value.empty();
  if (name == "auto_prepend_file" || name == "disable_functions") return !subject.prelude.empty();
  return name == "zend_extension" ||
         (name.starts_with("opcache.") && name != "opcache.jit_debug" &&
          !name.starts_with("opcache.preload") && !name.starts_with("opcache.file_cache"));
}

// A child's own -d cannot take it out of the mode, or out of an experiment. Where the mode is plain
// `tracing`, its own value of opcache.jit runs as it is given.
bool overrules_child(const std::string& name, const std::string& value) {
  return name.starts_with("opcache.enable") || name == "opcache.blacklist_filename" ||
         name == "opcache.max_file_size" || name == "opcache.preload" ||
         name == "opcache.lockfile_path" || (name == "opcache.jit" && value != "tracing");
}

// The user's -d is for the phps of such a command. They read php.ini for themselves.
Ini given_by_options(const Subject& subject, Ini ini) {
  for (const std::string& name : extensions_in(subject.inherited)) remove_extension(ini, name);
  std::erase_if(ini, [&](const auto& entry) {
    const auto in_php_ini = subject.inherited.find(entry.first);
    return is_for_children(entry.first, entry.second, subject) ||
           entry.first == "opcache.jit_debug" ||
           (in_php_ini != subject.inherited.end() && in_php_ini->second == entry.second);
  });
  return ini;
}

// Many tests spell out a default, and can share a server with those that do not.
Ini without_defaults(Ini ini, const Ini& defaults) {
  std::erase_if(ini, [&](const auto& entry) {
    const auto usual = defaults.find(entry.first);
    return usual != defaults.end() && usual->second == entry.second;
  });
  return ini;
}

std::string as_list(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) list.append(word).push_back('\0');
  return list;
}

}  // namespace

// php reads these as it compiles, but for the digit of opcache.jit that chooses AVX, and a limit
// above the room that it has made.
Ini brief_late_settings(protocol::Brief& brief, Ini ini, bool may_be_late) {
  constexpr int kUsualRootTraces = 1024;
  constexpr int kLeastWithAvx = 1000;
  std::vector<std::string> late;
  const auto number_of = [&](const char* name) {
    return ini.contains(name) ? std::atoi(ini.at(name).c_str()) : -1;
  };
  const auto set_late = [&](const char* name) {
    late.push_back(fmt::format("{}={}", name, ini.extract(name).mapped()));
  };
  if (may_be_late && ini.contains(kLevel)) set_late(kLevel);
  if (may_be_late && number_of(kRootTraces) > 0 && number_of(kRootTraces) <= kUsualRootTraces)
    set_late(kRootTraces);
  if (may_be_late && number_of(kJit) >= kLeastWithAvx) {
    const bool traces = number_of(kJit) / 10 % 10 == 5;
    set_late(kJit);
    ini[kJit] = traces ? "tracing" : "function";
  }
  fill(brief.late_settings, as_list(late));
  return ini;
}

void brief_hosts(protocol::Brief& brief, const Switchboard* switchboard) {
  fill(brief.hosts, switchboard != nullptr ? as_list(switchboard->hosts()) : "");
}

void brief_children(const LaunchOptions& options, ControlFolder& control, const Subject& subject,
                    const Ini& ini) {
  protocol::Brief& brief = control.brief();
  // LD_PRELOAD splits at these, and a library for another processor would only make children warn.
  const std::filesystem::path link = control.path() / protocol::kLibraryFile;
  brief.follows_children = options.preload_library && !options.is_emulated &&
                           link.native().find_first_of(" :") == std::string::npos;
  if (!brief.follows_children) return;
  if (!is_symlink(link)) create_symlink(*options.preload_library, link);

  Ini defaults;
  Ini overrides;
  for (const auto& [name, value] : ini) {
    if (is_for_children(name, value, subject))
      (overrules_child(name, value) ? overrides : defaults)[name] = value;
  }
  if (!subject.other_command.empty()) defaults.merge(given_by_options(subject, ini));
  if (overrides.contains("opcache.enable_cli")) {
    // A server, and `php -S`, have no other switch. And these two extensions turn the JIT off.
    overrides.try_emplace("opcache.enable", overrides["opcache.enable_cli"]);
    overrides.insert({{"xdebug.mode", "off"}, {"pcov.enabled", "0"}});
  }
  fill(brief.child_defaults, as_list(php_arguments(defaults)));
  fill(brief.child_overrides, as_list(php_arguments(overrides)));
  std::error_code missing;
  const std::string usual = canonical(support::find_in_path("php"), missing);
  fill(brief.usual_php,
       options.sapi == Sapi::Cli && !options.php.empty() && usual != options.php ? usual : "");
  fill(brief.tested_php, options.php.native());
}

support::Command invoke(const LaunchOptions& options, ControlFolder& control,
                        const Subject& subject, const Ini& ini, bool for_server) {
  const std::string path =
      subject.place ? subject.place->real_path() : control.own_folder() / kProgramName;
  std::string name = subject.place ? subject.place->script.native() : path;
  if (name.starts_with('-')) name.insert(0, "./");
  const std::string argument = for_server && options.renames && name.size() <= kRoomForName
                                   ? std::string(kRoomForName, '/')
                                   : name;

  support::Command command{.arguments = options.command,
                           .folder = subject.place ? subject.place->folder : control.own_folder(),
                           .environment = subject.environment,
                           .input = control.input_file()};
  for (const int number : support::inherited_outputs())
    command.appends[number] = control.descriptor_file(number);
  command.environment.insert(options.environment.begin(), options.environment.end());
  if (options.containment != Containment::Off) {
    const std::uint64_t factor = subject.is_command ? kFactorForCommand : 1;
    command.max_address_space = options.limit_address_space ? factor * kAddressSpace : 0;
    command.max_file_size = factor * kFileSize;
  }
  const auto append = [&](const std::vector<std::string>& words) {
    command.arguments.insert(command.arguments.end(), words.begin(), words.end());
  };
  if (!options.reads_php_ini) append({"-n"});
  if (options.reads_php_ini && !subject.php_ini.empty()) append({"-c", subject.php_ini});
  if (options.sapi == Sapi::Cli) {
    if (subject.requests > 1) append({"--repeat", std::to_string(subject.requests)});
    append(php_arguments(for_server ? without_defaults(ini, options.defaults) : ini));
    append({argument});
    append(subject.arguments);
  } else {
    append(server_arguments(options.sapi, control, subject, ini));
    command.environment["PHP_FCGI_MAX_REQUESTS"] = std::to_string(count_requests(subject).front());
  }

  // These differ from script to script, so a server is started without them. Empty is unset.
  Environment own = subject.is_test ? runner_environment(subject, options.test_binaries,
                                                         options.has_sanitizer, ini)
                                    : Environment();
  if (!subject.place && !subject.environment.contains("TMPDIR"))
    own["TMPDIR"] = control.own_folder();
  if (!options.preload_library) {
    for (const auto& [variable, value] : own) {
      command.environment.erase(variable);
      if (value.empty()) command.unset.push_back(variable);
      if (!value.empty()) command.environment[variable] = value;
    }
    return command;
  }
  protocol::Brief& brief = control.brief();
  const auto leaks = subject.environment.find(kPrintLeaks);
  // A web server's run starts before php has a heap.
  brief.counts_blocks = options.sapi == Sapi::Cli && !options.is_debug_build &&
                        leaks != subject.environment.end() && leaks->second == "1";
  brief.repeats = subject.requests > 1;
  brief.starts_at_once = options.sapi != Sapi::Cli;
  fill(brief.argument, argument);
  fill(brief.name, name);
  fill(brief.path, path);
  fill(brief.environment, changes_for_program(own, command.environment));
  load_library(command.environment, options, control);
  return command;
}

}  // namespace offtrace::harness::php
