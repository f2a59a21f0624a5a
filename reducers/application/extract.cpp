#include "reducers/application/extract.h"

#include "reducers/application/bundle.h"
#include "reducers/application/replay.h"
#include "reducers/tuning.h"

namespace offtrace::reducers {

std::optional<Reproducer> extract(Trials& trials, const Texts& sources,
                                  const std::function<std::vector<harness::Culprit>()>& culprits,
                                  const std::string& stem) {
  // With the settings of php.ini as its own, which the passes can drop.
  harness::Subject application = trials.original().subject;

  application.ini.merge(trials.profile().common_ini(application));
  application.inherited.clear();
  const Bundler bundler(application, sources, stem);

  const auto if_wrong = [&](harness::Subject subject) -> std::optional<Reproducer> {
    trials.begin_step("copying the sources");
    const Reproducer copy = {std::move(subject), trials.original().configuration};
    return trials.is_wrong(copy) && trials.confirm(copy) ? std::optional(copy) : std::nullopt;
  };
  const auto whole = [&] { return if_wrong(bundler.whole()); };
  std::size_t bytes = 0;
  for (const auto& [path, text] : sources) bytes += text.size();
  const bool is_small = bytes <= tuning::kLargestWholeApplication;
  std::optional<Reproducer> bundle = is_small ? whole() : std::nullopt;
  if (!bundle) bundle = replay_culprits(trials, bundler, culprits());
  if (!bundle && !is_small) bundle = whole();
  if (!bundle) bundle = if_wrong(bundler.in_place());
  return bundle;
}

Reproducer copy_out_of_tree(Reproducer reproducer, const std::string& stem) {
  harness::Subject& subject = reproducer.subject;
  Texts sources = {{subject.place.value().real_path(), subject.script}};
  for (const auto& [path, name] : subject.homes) sources[path] = subject.files[name];
  subject.files.clear();
  return {Bundler(subject, sources, stem).whole(), reproducer.configuration};
}

}  // namespace offtrace::reducers
