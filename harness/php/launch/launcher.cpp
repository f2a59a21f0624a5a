#include "harness/php/launch/launcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <ratio>
#include <utility>

#include "harness/model/process_outcome.h"
#include "harness/php/launch/fakes.h"
#include "harness/php/launch/messages.h"
#include "harness/php/launch/observations.h"
#include "harness/php/launch/sandbox_probe.h"
#include "harness/php/web/web_server.h"
#include "harness/tuning.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using protocol::Breakpoints;

// Of output that is passed on as it comes, how much is kept to read PHP's last words from.
constexpr std::size_t kStreamKept = 64U << 20;
constexpr std::size_t kMostNeedsKept = 64;

bool stands_in(const Subject& subject) {
  return subject.place && !subject.place->holds_script;
}

// Rewinding puts back memory, descriptors and the folder. It would miss what a user's program can
// have the kernel keep, such as a limit, a user or an alarm, by these means or in another file.
bool can_be_rewound(const Subject& subject) {
  static const Pattern kReachesFurther("(?i)posix_|pcntl_|proc_|ffi|include|require|eval");
  return !subject.place || (!subject.is_command && !kReachesFurther.matches(subject.script));
}

// Runs with the same name need the same layers, as far as one can tell.
std::string name_of_program(const Subject& subject) {
  return subject.place ? subject.place->real_path().native() : subject.script;
}

// A server keeps what it has preloaded, so it serves only subjects that have the same files.
std::uint64_t hash_of_preloaded(const Subject& subject, const Ini& ini) {
  const auto is_on = ini.find("opcache.enable_cli");
  if (!ini.contains("opcache.preload") || (is_on != ini.end() && is_on->second == "0")) return 0;
  Subject loaded;
  loaded.files = subject.files;
  const auto names_script = [](const auto& file) {
    return support::contains(file.second, kProgramName);
  };
  if (std::ranges::any_of(subject.files, names_script)) loaded.script = subject.script;
  return loaded.hash();
}

Outcome stopped(std::string_view wish, std::string_view advice) {
  return {.end = End::Contained, .message = fmt::format("the program {}{}", wish, advice)};
}

Outcome stopped_for_want(std::string_view wish, std::string_view cause) {
  return stopped(wish, fmt::format(", and offtrace {}; {}", cause, how_to_get_layers()));
}

}  // namespace

Outcome Launcher::run(const Subject& subject, Ini ini, const RunOptions& options,
                      protocol::Pins pins) {
  if (subject.fakes != Fakes::None) {
    Subject faked = subject;
    faked.prelude += fake_functions(ini, std::exchange(faked.fakes, Fakes::None),
                                    /*with_timers=*/options_.containment != Containment::Off &&
                                        (subject.has_real_clock || !options_.preload_library));
    Outcome outcome = run(faked, std::move(ini), options, pins);
    if (const auto omission = omission_of_memory(outcome.notes);
        omission && subject.fakes == Fakes::Memory)
      outcome.left_out.push_back(*omission);
    return outcome;
  }
  Outcome outcome = launch({subject, ini, options, pins});
  if (!subject.cleanup.empty() && options_.containment == Containment::Off) {
    launch({subject.companion(subject.cleanup, "clean.php"),
            std::move(ini),
            {.limits = options.limits}});
  }
  return outcome;
}

Outcome Launcher::run_patched(const Subject& subject, Ini ini, const RunOptions& options,
                              std::span<const protocol::Patch> patches) {
  if (patches.size() > control_.brief().patches.size())
    return {.end = End::Unavailable, .message = "there are too many patches"};
  return launch({subject, std::move(ini), options, options_.pins, patches});
}

void Launcher::watch(const Subject& subject, Ini ini, const RunOptions& options,
                     std::span<protocol::Patch> breakpoints) {
  const std::span bytes(reinterpret_cast<char*>(breakpoints.data()), breakpoints.size_bytes());
  const std::filesystem::path file =
      control_.put(file_of(Breakpoints::OnBranches), {bytes.data(), bytes.size()});
  launch({subject, std::move(ini), options, options_.pins, {}, /*watches_branches=*/true});
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
}

// What this php or this machine cannot do.
std::optional<Outcome> Launcher::refuse(const Launch& launch) {
  const Subject& subject = launch.subject;
  if (stands_in(subject) && !options_.preload_library && !needs_.real_script &&
      !need_real_script(subject))
    return stopped_for_want("has to lie in its own folder",
                            "can neither load its library into this php nor put a file there");
  const bool touches =
      std::ranges::count(subject.web_requests, Event::Touch, &WebRequest::event) > 0;
  if ((!subject.stand_ins.empty() || !subject.homes.empty() || touches) &&
      !options_.preload_library)
    return Outcome{.end = End::Unsupported, .message = "this php does not load offtrace's library"};
  if (options_.containment == Containment::Strict && options_.sapi != Sapi::Cli)
    return stopped_for_want("is run by a server", why_no_sandbox());
  // The strict filter takes effect only after php has started up.
  for (const char* setting : {"opcache.preload", "error_log"}) {
    if (options_.containment == Containment::Strict && launch.ini.contains(setting))
      return stopped_for_want(fmt::format("sets {}", setting), why_no_sandbox());
  }
  if (subject.servers && !why_no_sandbox().empty())
    return stopped_for_want("needs a server", why_no_sandbox());
  return std::nullopt;
}

Outcome Launcher::launch(Launch launch) {
  const Subject& subject = launch.subject;
  const RunOptions& options = launch.options;
  if (!options_.reads_php_ini)
    launch.ini.try_emplace("memory_limit", std::to_string(options.limits.max_memory));
  control_.lay_out_experiment(subject, launch.ini);
  launch.ini["opcache.lockfile_path"] = control_.path() / protocol::kToolFolder;
  recall_needs(subject);
  if (std::optional<Outcome> refused = refuse(launch)) return std::move(*refused);
  std::optional<Switchboard> switchboard;
  if (subject.servers) launch.switchboard = &switchboard.emplace(*subject.servers, options.records);

  support::ProcessLimits limits{.timeout = options.limits.timeout,
                                .max_output = options.limits.max_output,
                                .test_signal = options.test_signal};
  // What a wrapper has left running is not the program's.
  limits.awaits_orphans = [this] { return !options_.preload_library || report().children > 0; };
  limits.timeout += (options_.slowness - 1) *
                    (launch.watches_branches ? tuning::kTimeToWatch : tuning::kTimeOfShortRun);
  if (options_.is_emulated)
    limits.timeout +=
        launch.watches_branches ? tuning::kTimeToEmulateBreakpoints : tuning::kTimeToTranslate;
  std::string streamed;
  std::size_t made = 0;  // by this attempt, which prints again what earlier ones did
  std::size_t shown = 0;
  if (options.on_output) {
    limits.on_output = [&](std::string_view bytes) {
      made += bytes.size();
      if (made <= shown) return;
      bytes = bytes.substr(bytes.size() - std::min(bytes.size(), made - shown));
      shown = made;
      if (streamed.size() > kStreamKept) streamed.erase(0, kStreamKept / 2);
      streamed += bytes;
      options.on_output(without_own_paths(bytes));
    };
  }
  if (blocks_) blocks_->ask_for(options.blocks);
  Attempt last = attempt(launch, limits);
  // Under qemu the breakpoints may be what took the time, and those that were reached are gone now.
  for (std::size_t reached = 0; options_.is_emulated && blocks_ && last.timed_out();) {
    const std::size_t before = std::exchange(reached, blocks_->count_reached());
    if (reached == before) break;
    last = attempt(launch, limits);
  }
  while (!launch.is_patched() && meet_needs(subject, last.aftermath)) {
    made = 0;
    if (known_needs_.size() == kMostNeedsKept) known_needs_.clear();
    known_needs_[name_of_program(subject)] = needs_;
    control_.take(protocol::kNotesFile);
    last = attempt(launch, limits);
  }
  if (options.on_output && last.process) last.process->output = std::move(streamed);
  Outcome outcome = read_outcome(std::move(last), options.limits);
  if (switchboard) switchboard->finish(outcome, /*shows_sent=*/!subject.hides_sent);
  if (Blocks reached = blocks_ ? blocks_->collect() : Blocks(); !options.blocks.empty())
    outcome.blocks = std::move(reached);
  if (options.on_output) outcome.output.clear();
  if (!subject.prelude.empty()) outcome.notes = control_.take(protocol::kNotesFile);
  leave_out(subject.ignored, outcome);
  return outcome;
}

protocol::Pins Launcher::pins_for(const Launch& launch) const {
  if (launch.options.on_output) return {};
  protocol::Pins pins = launch.pins;
  if (launch.subject.has_real_clock) pins.epoch = 0;
  if (const Servers* servers = launch.subject.servers.get()) {
    // The answers are of that time, so even a real clock has to start then.
    if (pins.epoch == 0) pins = {options_.pins.epoch};
    pins.epoch += servers->epoch - options_.pins.epoch;
    pins.seed = servers->seed;
  }
  return pins;
}

Launcher::Attempt Launcher::attempt(const Launch& launch, const support::ProcessLimits& limits) {
  const Subject& subject = launch.subject;
  const auto prepare = [&](bool for_server) {
    control_.lay_out(subject);
    // What is preloaded is compiled at the start.
    const Ini ini = brief_late_settings(
        control_.brief(), launch.ini,
        for_server && launch.options.sets_late && !launch.ini.contains("opcache.preload"));
    support::Command command = invoke(options_, control_, subject, ini, for_server);
    command.merges_errors = launch.options.merges_errors;
    protocol::Brief& brief = control_.brief();
    brief.stands_in = stands_in(subject) && !needs_.real_script;
    brief.pins = pins_for(launch);
    brief_hosts(brief, launch.switchboard);
    brief.written_since = options_.pins.epoch / std::nano::den;
    brief.mutes_preloading =
        (subject.runs_without_preloading || !launch.ini.contains("opcache.preload")) &&
        !launch.options.as_written && !launch.options.on_output;
    brief.input_inode = subject.place ? control_.input_inode() : 0;
    brief.is_alone = is_alone();
    // A run that is alone does not get as far as a child.
    if (!brief.is_alone)
      brief_children(options_, control_, subject, launch.options.as_written ? Ini() : launch.ini);
    brief.restrains = options_.containment == Containment::Strict;
    brief.milliseconds = 0;
    brief.long_log = launch.options.feedback;
    // Between two requests php writes past the library.
    brief.gathers_output = !subject.place && subject.requests == 1 && !launch.is_patched() &&
                           !launch.options.merges_errors;
    brief.breakpoints = launch.watches_branches         ? Breakpoints::OnBranches
                        : launch.options.blocks.empty() ? Breakpoints::None
                                                        : Breakpoints::OnBlocks;
    brief.patch_count =
        std::ranges::copy(launch.patches, brief.patches.begin()).out - brief.patches.begin();
    brief.has_prelude = !subject.prelude.empty();
    // A process that has been restrained could not open the notes again.
    brief.rewinds = can_be_rewound(subject) && !launch.watches_branches &&
                    !(brief.restrains && brief.has_prelude);
    brief.awaits_php = false;
    brief.has_private_copy = needs_.copy;
    if (brief.report.has_sent) control_.take(protocol::kSentFile);
    brief.report = {};
    return command;
  };
  // A layer is new for each run. A thread-safe php has timers that go by its id, which a child that
  // repeats has to hide.
  if (options_.forks && !launch.options.fresh_process && !subject.servers &&
      (subject.requests == 1 || options_.renames) && needs_.allow_fork_server()) {
    const std::uint64_t preloaded = hash_of_preloaded(subject, launch.ini);
    // The last experiment may have left the server's child to die, and only a new server can help.
    for (int tries = launch.is_patched() ? 2 : 1; tries > 0; --tries) {
      if (std::optional<Attempt> forked =
              run_forked(prepare(/*for_server=*/true), preloaded, limits))
        return std::move(*forked);
    }
  }
  return launch.is_patched() ? Attempt() : run_fresh(prepare(/*for_server=*/false), launch, limits);
}

void Launcher::recall_needs(const Subject& subject) {
  const auto known =
      known_needs_.empty() ? known_needs_.end() : known_needs_.find(name_of_program(subject));
  needs_ = known == known_needs_.end() ? Needs() : known->second;
  if (known == known_needs_.end() && subject.is_command && subject.place &&
      options_.containment == Containment::Supervised)
    needs_.presume_layers(subject.place->folder);
}

// A server keeps these files open, so they are emptied and not removed.
void Launcher::take_descriptors(Attempt& attempt) const {
  for (const int number : support::inherited_outputs()) {
    const std::filesystem::path file = control_.descriptor_file(number);
    std::error_code missing;
    if (file_size(file, missing) == 0 || missing) continue;
    attempt.descriptors[number] = support::read_file(file);
    resize_file(file, 0);
  }
}

// Returns whether the run is to be made again, in a sandbox that has more.
bool Launcher::meet_needs(const Subject& subject, const Sandbox::Aftermath& aftermath) {
  const std::optional<Refusal>& refusal = aftermath.refusal;
  if (!aftermath.breakdown.empty()) return needs_.give_up_presumption();
  if (!refusal) return false;
  const bool has_more = needs_.meet(*refusal);
  if (has_more && !refusal->needs_company) return true;
  // Other processes are not shown the stand-in, and nobody may write it.
  return (stands_in(subject) && subject.other_command.empty() && need_real_script(subject)) ||
         has_more;
}

bool Launcher::need_real_script(const Subject& subject) {
  return options_.containment == Containment::Supervised &&
         needs_.put_script_at(subject.place.value().real_path());
}

// Only a run that can be made again may be taken for less than it is.
bool Launcher::is_alone() const {
  return options_.containment == Containment::Supervised && options_.preload_library &&
         !needs_.company;
}

std::unique_ptr<Sandbox> Launcher::make_sandbox(bool has_server,
                                                const std::filesystem::path& stand_in,
                                                Switchboard* switchboard) {
  if (!why_no_sandbox().empty()) return nullptr;
  control_.brief().awaits_php = options_.preload_library.has_value();
  return std::make_unique<Sandbox>(Walls{.control = control_.path(),
                                         .layers = needs_.layers,
                                         .has_copy = needs_.copy,
                                         .copied_first = needs_.copied_first,
                                         .stand_in = stand_in,
                                         .has_network = needs_.network || !needs_.layers.empty(),
                                         .has_server = has_server,
                                         .awaits_php = &control_.brief().awaits_php,
                                         .is_web_server = options_.sapi != Sapi::Cli,
                                         .is_alone = is_alone(),
                                         .only_watches = options_.containment == Containment::Off,
                                         .switchboard = switchboard});
}

std::optional<Launcher::Attempt> Launcher::run_forked(const support::Command& command,
                                                      std::uint64_t preloaded,
                                                      const support::ProcessLimits& limits) {
  // It is put back only if it is fit for another run, so an exception leaves none in mid-run.
  std::list<Server> busy;
  const bool is_muted = control_.brief().mutes_preloading;
  const auto found = std::ranges::find_if(servers_, [&](const Server& each) {
    return each.command == command && each.is_muted == is_muted && each.preloaded == preloaded;
  });
  const bool is_reused = found != servers_.end();
  if (is_reused) {
    busy.splice(busy.begin(), servers_, found);
  } else {
    auto started = ForkServer::start(command, make_sandbox(/*has_server=*/true), options_);
    if (!started) {
      control_.note_litter();
      return std::nullopt;
    }
    busy.push_front({command, std::move(started), is_muted, preloaded});
    if (servers_.size() == tuning::kMostServers) servers_.pop_back();
  }
  ForkServer& server = *busy.front().process;
  Sandbox* sandbox = server.sandbox();
  if (sandbox != nullptr) sandbox->begin_run();
  Attempt attempt = {server.run(control_.brief(), limits)};
  if (sandbox != nullptr) attempt.aftermath = sandbox->end_run();
  take_descriptors(attempt);
  if (attempt.aftermath.has_touched_files) control_.note_litter();
  if (!attempt.process && !attempt.aftermath.refusal) return std::nullopt;
  has_forked_ = true;
  // A bisection starts many that it uses once, and those must not push out the ones in steady use.
  const std::size_t place = is_reused ? 0 : std::min(servers_.size(), tuning::kMostServers / 2);
  if (server.is_ready() && !attempt.aftermath.refusal)
    servers_.splice(std::next(servers_.begin(), static_cast<std::ptrdiff_t>(place)), busy);
  return attempt;
}

Launcher::Attempt Launcher::run_fresh(support::Command command, const Launch& launch,
                                      const support::ProcessLimits& limits) {
  const Subject& subject = launch.subject;
  if (launch.switchboard != nullptr) launch.switchboard->begin_attempt();
  control_.note_litter();
  const bool puts_script = needs_.real_script && stands_in(subject);
  const std::unique_ptr<Sandbox> sandbox = make_sandbox(
      /*has_server=*/false, puts_script ? subject.place->real_path() : "", launch.switchboard);
  if (sandbox) command = sandbox->confine(std::move(command), enter_program());
  Attempt attempt;
  if (options_.sapi == Sapi::Cli) {
    attempt.process = support::run_process(command, limits);
  } else {
    Visit visit(subject, control_, launch.switchboard, limits.max_output);
    attempt.process = serve(options_.sapi, command, visit, limits);
    attempt.replies = std::move(visit.replies);
    attempt.gaps = std::move(visit.gaps);
    attempt.left_out = std::move(visit.left_out);
  }
  if (sandbox) attempt.aftermath = sandbox->end_run();
  take_descriptors(attempt);
  return attempt;
}

Outcome Launcher::read_outcome(Attempt attempt, const Limits& limits) {
  Sandbox::Aftermath& aftermath = attempt.aftermath;
  if (!aftermath.breakdown.empty()) return stopped_for_want("writes files", aftermath.breakdown);
  if (aftermath.refusal)
    return stopped(without_own_paths(aftermath.refusal->wish), advice_on(*aftermath.refusal));
  if (!attempt.process)
    return {.end = End::Unavailable, .message = "there is no fork server for this program"};

  support::ProcessResult& process = *attempt.process;
  process.output = without_own_paths(process.output);
  process.errors = without_own_paths(process.errors);
  Outcome outcome = outcome_of(std::move(process), limits);
  if (options_.containment == Containment::Strict && outcome.signature == "SIGSYS")
    return stopped_for_want("writes, connects or forks", why_no_sandbox());
  outcome.replies = std::move(attempt.replies);
  outcome.gaps = std::move(attempt.gaps);
  outcome.left_out = std::move(attempt.left_out);
  for (auto [path, file] : aftermath.written) {
    file.contents = without_own_paths(file.contents);
    outcome.files[without_own_paths(path)] = std::move(file);
  }
  for (const auto& [number, bytes] : attempt.descriptors)
    outcome.files[fmt::format("/dev/fd/{}", number)] = {"open", without_own_paths(bytes)};
  outcome.rewritten = std::move(aftermath.rewritten);
  if (report().has_sent) outcome.sent = read_sent(control_.take(protocol::kSentFile));
  // A php that does not load the library has only its own words.
  if (report().started || report().php_loads > 0) {
    take_report(report(), outcome);
  } else {
    outcome.fatal_errors = fatal_errors_in(outcome);
  }
  outcome.fatal_errors = without_own_paths(outcome.fatal_errors);
  read_last_words(outcome);
  note_gaps(options_, report(), aftermath.ledger, outcome);
  return outcome;
}

std::string Launcher::without_own_paths(std::string_view text) const {
  if (!support::contains(text, own_folder().native())) return std::string(text);
  return support::replace_all(
      support::replace_all(text, (own_folder() / kProgramName).native(), kProgramName),
      own_folder().native(), ".");
}

}  // namespace offtrace::harness::php
