#include "harness/php/launch/observations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/php/containment/socket_address.h"
#include "harness/php/launch/messages.h"
#include "harness/php/launch/sandbox_probe.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// Each php that the supervisor saw start has to have had the library, which put it in the mode.
void count_phps(const LaunchOptions& options, const protocol::Brief::Report& report,
                const Ledger& ledger, Outcome& outcome) {
  // The supervisor sees the first one start only if no library tells it when that has.
  const std::size_t expected = options.preload_library ? std::max(report.php_loads, 1U) - 1 : 1;
  if (ledger.phps.size() <= expected) return;
  outcome.gaps.push_back(
      {Reason::ReferenceNotPlain,
       fmt::format(
           "the program starts {}, which does not load offtrace's library, and so keeps its "
           "own settings of opcache",
           ledger.phps.back().string())});
}

void note_real_effects(const Ledger& ledger, Outcome& outcome) {
  const auto out_of_sight = [&](std::string_view deed) {
    outcome.gaps.push_back(
        {Reason::OutOfSight, fmt::format("the program {}, which cannot be compared", deed)});
  };
  if (!why_no_sandbox().empty())
    out_of_sight(fmt::format("may write files (offtrace {})", why_no_sandbox()));
  if (!ledger.unseen.empty()) out_of_sight(ledger.unseen);
  for (const std::string& peer : ledger.peers) {
    if (!outcome.sent.contains(peer)) out_of_sight("sends something to " + peer);
  }
}

// php says these things as it starts, and goes on.
void note_refused_settings(Outcome& outcome) {
  if (const std::string_view error = ini_syntax_error(outcome); !error.empty())
    outcome.gaps.push_back({Reason::SettingsRefused,
                            fmt::format("php drops every setting after this one: {}", error)});
  if (const std::string_view warning = line_with(outcome, "Unable to load dynamic library");
      support::contains(warning, " in Unknown on line 0"))
    outcome.gaps.push_back(
        {Reason::FailsAnyway,
         fmt::format("an extension is missing: {}", warning.substr(0, warning.find(" (")))});
}

}  // namespace

std::map<std::string, std::string> read_sent(std::string_view records) {
  std::map<std::string, std::string> sent;
  for (protocol::SentRecord record{}; records.size() >= sizeof record;) {
    std::memcpy(&record, records.data(), sizeof record);
    const auto take = [&](std::size_t size) {
      const std::string_view part = records.substr(0, size);
      records.remove_prefix(part.size());
      return part;
    };
    take(sizeof record);
    const std::string address = SocketAddress::parse(std::string(take(record.address_size))).text;
    sent[address] += take(record.size);
  }
  return sent;
}

void take_report(const protocol::Brief::Report& report, Outcome& outcome) {
  outcome.clock_readings = report.clock_readings;
  outcome.has_only_failing_phps = report.has_child_failed && !report.has_child_succeeded;
  outcome.clock_moved = report.clock_moved;
  outcome.has_read_input = report.has_read_input;
  outcome.has_children = report.children > 0;
  outcome.fatal_errors = report.fatal_errors.data();
  if (report.fatal_error_bytes > outcome.fatal_errors.size())
    outcome.fatal_errors += "Fatal error: and more\n";
  if (report.crash_signal != 0 && outcome.end != End::Crashed) {
    outcome.end = End::Crashed;
    outcome.signal = report.crash_signal;
    outcome.signature = support::signal_name(report.crash_signal);
    outcome.message = "a process of the run was killed by " + outcome.signature;
  }
  if (!report.started && outcome.end == End::Finished) {
    const std::string_view error = line_with(outcome, "Fatal error: ");
    outcome.message = fmt::format("php ends before it comes to the program ({})",
                                  error.empty() ? describe_failure(outcome) : error);
    outcome.end = End::NotStarted;
  }
}

void note_gaps(const LaunchOptions& options, const protocol::Brief::Report& report,
               const Ledger& ledger, Outcome& outcome) {
  count_phps(options, report, ledger, outcome);
  note_refused_settings(outcome);
  if (options.containment == Containment::Off) note_real_effects(ledger, outcome);
  if (support::contains(outcome.errors, support::kErrorsLeftOut))
    outcome.gaps.push_back({Reason::OutOfSight, "standard error is too long to be compared"});
  for (const auto& [path, touch] : ledger.touched) {
    if (touch.is_wrappers)
      outcome.left_out.push_back({"the file " + path.string(), "the wrapper writes it"});
  }
}

}  // namespace offtrace::harness::php
