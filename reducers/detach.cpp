#include "reducers/detach.h"

#include <fmt/core.h>

#include "harness/oracle/commands.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

bool take_if_same(Predicate& predicate, Reproducer& reproducer, harness::Subject subject) {
  Reproducer candidate = {std::move(subject), reproducer.configuration};
  if (!predicate.holds(candidate, 0) || !predicate.confirm(candidate)) return false;
  reproducer = std::move(candidate);
  return true;
}

std::string as_literal(const std::filesystem::path& path) {
  return harness::php_literal(path.native());
}

}  // namespace

bool detach(Predicate& predicate, Reproducer& reproducer) {
  return !reproducer.subject.place ||
         take_if_same(predicate, reproducer, reproducer.subject.detached());
}

harness::Ini settings_given_to(const harness::TargetProfile& profile, harness::Subject subject) {
  subject.is_test = false;
  harness::Ini settings = profile.common_ini(subject);
  settings.merge(subject.ini);
  return settings;
}

void take_over_settings(Predicate& predicate, Reproducer& reproducer) {
  harness::Subject own = reproducer.subject;
  own.ini = settings_given_to(predicate.profile(), own);
  own.inherited.clear();
  own.php_ini.clear();
  own.has_own_settings = true;
  // Those of opcache are in the configuration already.
  if (own.ini == reproducer.subject.ini && reproducer.subject.inherited.empty()) {
    reproducer.subject = std::move(own);
  } else {
    take_if_same(predicate, reproducer, std::move(own));
  }
}

std::string anchor(Predicate& predicate, Reproducer& reproducer) {
  const harness::Place place = reproducer.subject.place.value();
  const std::filesystem::path folder = place.real_path().parent_path();
  harness::Subject named = reproducer.subject.detached();
  named.script =
      support::replace_all(support::replace_all(named.script, "__DIR__", as_literal(folder)),
                           "__FILE__", as_literal(place.real_path()));
  harness::Subject moved = named;
  moved.script = fmt::format("<?php chdir({}); set_include_path('.:' . {}); ?>\n{}",
                             as_literal(place.folder), as_literal(folder), named.script);
  if (take_if_same(predicate, reproducer, named) || take_if_same(predicate, reproducer, moved))
    return fmt::format("the result still uses files in {}, which it names in full",
                       folder.string());
  return fmt::format("the result shows the bug only when it is put at {}",
                     place.real_path().string());
}

}  // namespace offtrace::reducers
