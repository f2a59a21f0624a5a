// What is run: a program, the way in which it is deployed, and any experiment on it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/model/mode.h"
#include "harness/model/pattern.h"
#include "harness/model/web_request.h"

namespace offtrace::harness {

using Environment = std::map<std::string, std::string>;

struct Servers;  // see harness/site/servers.h

// Where a user's program lives.
struct Place {
  std::filesystem::path folder;  // to work in
  std::filesystem::path script;  // as php is given it: absolute, or from that folder
  // Whether that file has the subject's text. If not, php is shown a stand-in for it.
  bool holds_script = false;

  // What the program has for __FILE__.
  std::filesystem::path real_path() const;
};

// The code under test. This is what a generator writes and a reducer shrinks.
struct Program {
  std::string script;                        // the text of the entry script
  std::map<std::string, std::string> files;  // beside the script: each name with its text

  std::size_t size() const;  // in bytes
};

// How the user runs a program. Every run of a judgement has the same, and a generated program needs
// none of it.
struct Deployment {
  Ini ini;
  std::vector<std::string> arguments;
  std::string input;
  Environment environment;  // added to offtrace's own
  unsigned requests = 1;    // on one opcache and JIT

  // Without one, it runs in a folder of its own, as kProgramName.
  std::optional<Place> place;
  bool is_test = false;  // it gets the settings and variables of php-src's run-tests.php
  std::string cleanup;   // a script that undoes what it wrote, for runs that are not contained
  bool has_real_clock = false;  // and not one that is pinned
  // `ini` has all of the user's -d that it needs, so a target adds none. A reducer sets this, to be
  // able to drop them. It is not stored: a later command's -d applies as usual.
  bool has_own_settings = false;

  // What an application needs besides.
  bool is_command = false;  // it came after `--`, and is run as the user's `php` would run it
  // A command that is no PHP program, such as `make test`. The script then only starts it.
  std::vector<std::string> other_command;
  bool runs_without_preloading = false;  // so the reference ignores opcache.preload
  std::filesystem::path php_ini;         // as `php -c` takes it
  Ini inherited;                         // from php.ini, under all other settings
  std::vector<WebRequest> web_requests;  // for php-cgi and php-fpm, sent `requests` times over
  std::set<std::string> locked;          // settings that php-fpm lets no script change
  std::vector<Pattern> ignored;          // lines that are left out of every outcome
  unsigned workers = 1;                  // of php-fpm, which take turns
  std::shared_ptr<Servers> servers;      // that it may connect to, or null. They are never stored.
};

// Made-up results for the functions that a JIT may change by right.
enum class Fakes : std::uint8_t {
  None,
  // For the memory in use, the ids of objects and the like. A program that depends on one of them
  // shows it with one of these three.
  Rising,
  Steady,
  Falling,
  // For the memory in use alone, which leaves the program fit to be judged.
  Memory,
};

// What offtrace changes for a few runs, to learn something. It is never stored or posted.
struct Experiment {
  std::string prelude;  // code to run first, which can fill Outcome::notes by offtrace_note()
  Fakes fakes = Fakes::None;
  std::vector<std::string> uncached;             // paths, or their starts, to keep from opcache
  std::map<std::string, std::string> stand_ins;  // the text that php finds at each real path
  // The real paths for which `files` has such texts, each with its name there. One that is gone
  // from there is empty.
  std::map<std::string, std::string> homes;
  bool hides_sent = false;  // what goes to `servers` is not compared
};

// All three together. A function that needs only one of them takes that one.
struct Subject : Program, Deployment, Experiment {
  Subject(std::string text = {}, Ini settings = {})
      : Program{std::move(text)}, Deployment{std::move(settings)} {}

  // The way to edit a subject, since it keeps all the rest.
  Subject with_script(std::string text) const;

  // The same for any file that it loads, the entry script too.
  void replace_source(const std::string& real_path, std::string text);

  // Another script to run beside this one, as a test's --SKIPIF-- is: "skip.php" is its extension.
  Subject companion(std::string text, std::string_view extension) const;
  // The same program away from its place, and from the test runner.
  Subject detached() const;

  // Whether it has nothing but a script and settings.
  bool is_lone_script() const;

  // Of all that can change a run. Stored files are named by it.
  std::uint64_t hash(std::uint64_t seed = 0) const;
};

// What a script without a place is called in its own warnings.
inline constexpr std::string_view kProgramName = "program.php";

}  // namespace offtrace::harness
