// Puts settings back to their defaults: all at once if the bug allows, or else one by one.
#include "harness/oracle/workload.h"
#include "reducers/passes/passes.h"
#include "reducers/passes/settings.h"
#include "reducers/tuning.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

bool attempt(Search& search, const std::function<void(Reproducer&)>& change) {
  Reproducer candidate = search.best();
  change(candidate);
  return search.choose(std::move(candidate));
}

bool drop_from_comment(Search& search) {
  bool improved = false;
  for (const auto& setting : settings_in_comment(search.best().subject.script)) {
    improved |= attempt(search, [&](Reproducer& next) {
      harness::Ini rest = settings_in_comment(next.subject.script);
      rest.erase(setting.first);
      set_settings_in_comment(next.subject, rest);
    });
  }
  return improved;
}

// A cookie, a password in a form or an id in a path is seldom what a bug needs.
bool drop_from_request(Search& search, std::size_t index) {
  if (search.best().subject.web_requests[index].event()) return false;
  bool improved = false;
  const auto drop = [&](const std::function<void(harness::WebRequest&)>& change) {
    improved |=
        attempt(search, [&](Reproducer& next) { change(next.subject.web_requests[index]); });
  };
  drop([](harness::WebRequest& next) { next = {}; });
  drop([](harness::WebRequest& next) { next.body.clear(); });
  drop([](harness::WebRequest& next) {
    next.target.resize(std::min(next.target.find('?'), next.target.size()));
  });
  drop([](harness::WebRequest& next) { next.target.replace(0, next.target.find('?'), "/"); });
  const harness::WebRequest before = search.best().subject.web_requests[index];
  for (const harness::WebRequest::Header& header : before.headers) {
    // Without its type, a request list would refuse the body.
    if (before.body.empty() || support::to_lower(header.first) != "content-type")
      drop([&](harness::WebRequest& next) { std::erase(next.headers, header); });
  }
  return improved;
}

harness::TakeIfWrong taker(Search& search) {
  return [&search](harness::Subject next) {
    return search.choose({std::move(next), search.best().configuration});
  };
}

// What the program is given, in every mode.
bool drop_from_subject(Search& search) {
  const harness::Subject before = search.best().subject;
  bool improved = false;
  const auto drop = [&](const std::function<void(harness::Subject&)>& change) {
    improved |= attempt(search, [&](Reproducer& next) { change(next.subject); });
  };
  for (const auto& setting : before.ini)
    drop([&](harness::Subject& next) { next.ini.erase(setting.first); });
  for (const std::string& name : harness::extensions_in(search.best().subject.ini))
    drop([&](harness::Subject& next) { harness::remove_extension(next.ini, name); });
  for (const auto& variable : before.environment)
    drop([&](harness::Subject& next) { next.environment.erase(variable.first); });
  if (!before.arguments.empty()) drop([](harness::Subject& next) { next.arguments.clear(); });
  if (!before.ignored.empty()) drop([](harness::Subject& next) { next.ignored.clear(); });
  for (const harness::Pattern& pattern : before.ignored) {
    drop([&](harness::Subject& next) {
      std::erase_if(next.ignored, [&](const auto& each) { return each.text() == pattern.text(); });
    });
  }
  if (!before.web_requests.empty()) drop([](harness::Subject& next) { next.web_requests.clear(); });
  improved |= harness::drop_requests(search.best().subject, taker(search));
  for (std::size_t index = 0; index < search.best().subject.web_requests.size(); ++index)
    improved |= drop_from_request(search, index);
  improved |= harness::drop_repeats(search.best().subject, taker(search));
  if (!before.input.empty()) drop([](harness::Subject& next) { next.input.clear(); });
  return improved;
}

}  // namespace

bool drop_settings(Search& search) {
  const Reproducer before = search.best();
  bool improved = drop_from_subject(search);
  if (search.parses()) {
    if (search.choose(at_defaults(search.profile(), search.best()))) return true;
    improved |= drop_from_comment(search);
  }
  for (const auto& setting : before.configuration.ini) {
    if (search.profile().is_switch(setting.first)) continue;
    improved |=
        attempt(search, [&](Reproducer& next) { next.configuration.ini.erase(setting.first); });
  }
  improved |= attempt(search, [&](Reproducer& next) {
    next.configuration = search.profile().with_mode_by_name(next.configuration);
  });
  return improved;
}

// This comes first, so that a reduction that is cut short is seldom left with a password.
bool drop_private_settings(Search& search) {
  return attempt(search, [](Reproducer& next) {
    std::erase_if(next.subject.ini, [](const auto& entry) {
      return entry.first != "extension" && !entry.first.starts_with("opcache.");
    });
  });
}

// Drops what makes every later test dear. With preloading or a web server, each needs new
// processes, and those spend most of their time on loading extensions.
bool avoid_processes(Search& search) {
  bool improved = attempt(search, [](Reproducer& next) { next.subject.ini.erase("extension"); });
  improved |= attempt(search, [](Reproducer& next) { next.subject.requests = 1; });
  improved |= attempt(search, [](Reproducer& next) { next.subject.workers = 1; });
  improved |= attempt(search, [](Reproducer& next) {
    std::erase_if(next.subject.ini,
                  [](const auto& entry) { return entry.first.starts_with("opcache.preload"); });
  });
  improved |= attempt(search, [](Reproducer& next) { next.subject.web_requests.clear(); });
  const harness::Subject& subject = search.best().subject;
  improved |= harness::drop_requests(
      subject, taker(search), subject.web_requests.size() / tuning::kMostRunsOfRequestsAtFirst);
  return improved;
}

// A bug that can do without a full buffer is kept away from one. For the others, the less room
// there is, the less of the program has to stay only to fill it.
bool resize_buffer(Search& search) {
  const auto roomy = search.profile().with_room_to_spare(search.best().configuration);
  return roomy && (attempt(search, [&](Reproducer& next) { next.configuration = *roomy; }) ||
                   attempt(search, [&](Reproducer& next) {
                     next.configuration = search.profile().with_least_room(next.configuration);
                   }));
}

}  // namespace offtrace::reducers
