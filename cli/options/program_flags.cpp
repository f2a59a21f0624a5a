#include "cli/options/program_flags.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/terminal/console.h"
#include "harness/oracle/commands.h"
#include "harness/site/request_list.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

constexpr unsigned kMostRequests = 10'000;
constexpr unsigned kMostWorkers = 64;

unsigned count_up_to(unsigned most, const std::string& text) {
  unsigned count = 0;
  parse_value(text, count);
  if (count == 0 || count > most)
    throw support::Error(fmt::format("expected 1 to {}, not {}", most, text));
  return count;
}

// php passes over a php.ini that it cannot read, without a word.
std::filesystem::path checked_php_ini(const std::string& path) {
  std::error_code missing;
  const std::string text =
      support::read_file(std::filesystem::is_directory(path, missing) ? path + "/php.ini" : path);
  if (support::contains(text, std::string_view("\0", 1)))
    throw support::Error(path + " is not text that PHP reads; save it as UTF-8");
  return std::filesystem::absolute(path);
}

// The script that php is given, or a program that a shell would run.
std::string find_command(const std::string& name) {
  std::error_code missing;
  const std::string in_path = support::contains(name, "/") || std::filesystem::exists(name, missing)
                                  ? ""
                                  : support::find_in_path(name);
  return in_path.empty() ? name : in_path;
}

// The words that start a file which is no PHP program.
std::vector<std::string> starter_of(const std::string& path, std::string_view text) {
  if (access(path.c_str(), X_OK) == 0 && (text.starts_with("#!") || text.starts_with("\177ELF")))
    return {support::contains(path, "/") ? path : "./" + path};
  if (!text.starts_with("#!"))
    throw support::Error(path + " is neither a PHP program nor a command that can be run");
  std::vector<std::string> words = support::split_command(text.substr(2, text.find('\n') - 2));
  words.push_back(path);
  return words;
}

}  // namespace

void ProgramFlags::describe(Usage& usage) {
  usage.take_command = [this](std::vector<std::string> words) {
    if (words.empty()) throw support::Error("a script has to follow --");
    if (words.front().starts_with('-')) {
      throw support::Error(fmt::format(
          "a script has to follow --, and not {}; give -d and -c before it", words.front()));
    }
    command_ = std::move(words);
    command_.front() = find_command(command_.front());
  };
  usage.custom("-c", "FILE", "A php.ini, as in php",
               [this](const std::string& path) { php_ini_ = checked_php_ini(path); });
  usage.custom("--stdin", "FILE", "Standard input, the same for every run",
               [this](const std::string& path) {
                 input_ = path == "-" ? support::read_standard_input() : support::read_file(path);
               });
  usage.custom("--requests", "N", "Run it N times on one opcache and JIT, as a web server does",
               [this](const std::string& text) { requests_ = count_up_to(kMostRequests, text); });
  usage
      .custom("--ignore", "REGEX", "Leave matching lines out of the comparison",
              [this](const std::string& regex) { ignored_.emplace_back(regex); })
      .repeatable = true;
  usage
      .custom("--modes", "LIST",
              "all (the default), mine for your own JIT settings, optimizer, tracing or function",
              [this](const std::string& list) { modes_ = harness::ModeChoice::parse(list); })
      .choices = {"all", "mine", "optimizer", "tracing", "function"};
  describe_site(usage);
}

void ProgramFlags::describe_site(Usage& usage) {
  usage.custom("--request-list", "FILE",
               "For php-cgi and php-fpm: lines such as GET /cart?id=3, or a browser's .har",
               [this](const std::string& path) {
                 web_requests_ = harness::parse_requests(support::read_file(path), path);
               });
  usage.custom("--pool", "FILE", "A pool of php-fpm, for its php_admin_value, env and the like",
               [this](const std::string& path) {
                 pool_ = harness::php::parse_pool(support::read_file(path), path);
               });
  usage
      .custom("--connect", "ADDRESS",
              "A server that it needs, as HOST:PORT or a socket's path. Only one run talks to it",
              [this](const std::string& name) { servers_.push_back(harness::Server::find(name)); })
      .repeatable = true;
  usage.custom("--workers", "N", "For php-fpm: this many workers share one opcache",
               [this](const std::string& text) { workers_ = count_up_to(kMostWorkers, text); });
  usage.option("--soak", "TIME", soak_,
               "Replay the requests for this long, through deploys, resets, a full buffer and "
               "exhausted limits");
}

std::vector<std::string> ProgramFlags::or_script(std::vector<std::string> paths) const {
  if (paths.empty() && !has_command())
    throw support::Error("a file is required, or a script and its arguments after --");
  if (paths.empty()) {
    support::read_file(command_.front());  // says why it cannot
    return {command_.front()};
  }
  if (has_command())
    throw support::Error(fmt::format("give {} or a command after --, but not both", paths.front()));
  return paths;
}

harness::Input ProgramFlags::read(const std::string& path) const {
  harness::Input input = harness::read_input(path);
  harness::Subject& subject = input.subject;
  if (has_command()) {
    if (input.test) throw support::Error(path + " is a test, and no script; give it without --");
    subject.is_command = true;
    subject.arguments.assign(command_.begin() + 1, command_.end());
    if (!harness::is_php_program(subject.script)) {
      // Those would reach only the php that starts it.
      if (!php_ini_.empty() || requests_ != 1)
        throw support::Error(path + " is no PHP program, so it takes neither -c nor --requests");
      std::vector<std::string> words = starter_of(path, subject.script);
      words.insert(words.end(), subject.arguments.begin(), subject.arguments.end());
      subject = harness::starting(std::move(words));
    }
  }
  subject.php_ini = php_ini_;
  if (input_) subject.input = *input_;
  subject.requests = requests_;
  subject.web_requests = web_requests_;
  subject.ini.insert(pool_.ini.begin(), pool_.ini.end());
  subject.environment.insert(pool_.environment.begin(), pool_.environment.end());
  subject.locked = pool_.locked;
  subject.ignored = ignored_;
  subject.workers = workers_;
  if (!servers_.empty())
    subject.servers = std::make_shared<harness::Servers>(harness::Servers{servers_});
  input.modes = modes_;
  input.time_to_soak = soak_;
  return input;
}

void ProgramFlags::check(const harness::Target& target) const {
  if (has_command() && !target.info().has_whole_language)
    throw support::Error("a command after -- needs --php, the binary to run it with");
  if ((!servers_.empty() || soak_ || workers_ > 1) && !target.info().has_whole_language)
    throw support::Error("--connect, --soak and --workers need --php, the binary to run it with");
  if (!servers_.empty() && target.info().has_side_effects)
    throw support::Error(
        "--connect needs containment on, to keep all runs but one from the server");
  if (soak_ && target.info().has_side_effects)
    throw support::Error(
        "--soak would do all for real, again and again; use --connect, and leave containment on");
  std::vector<std::string> names;
  std::ranges::transform(servers_, std::back_inserter(names), &harness::Server::name);
  if (!names.empty())
    complain(fmt::format(
        "one run will talk to {} for real, and every other gets the answers that it got",
        support::join(names, " and ")));
}

}  // namespace offtrace::cli
