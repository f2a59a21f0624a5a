#include "reducers/application/culprits.h"

#include <algorithm>
#include <deque>
#include <tuple>

#include "reducers/application/eviction.h"
#include "reducers/tuning.h"
#include "support/dropping.h"
#include "support/files.h"

namespace offtrace::reducers {
namespace {

using harness::Culprit;
using harness::Subject;

class CulpritSearch {
 public:
  CulpritSearch(Trials& trials, const Texts& sources)
      : trials_(trials), sources_(sources), narrowed_(trials.original().subject) {}

  std::vector<Culprit> run() {
    // Preloading heeds no blacklist, and comes before any stand-in.
    drop_preloading();
    narrow_to_files();
    narrow_to_routines();
    trials_.begin_step("ranking");
    for (const Suspect& suspect : suspects_) {
      if (evictions_[&suspect - suspects_.data()] == Eviction::None) accuse(suspect);
    }
    for (const File& file : files_) accuse_top_level(file);
    std::ranges::stable_sort(accused_, std::greater(), &Accused::rank);
    std::vector<Culprit> culprits;
    for (const Accused& each : accused_) culprits.push_back(each.culprit);
    return culprits;
  }

 private:
  struct File {
    File(const std::string& real_path, const std::string& text, const Source::Preparation& prepare)
        : path(real_path), source(text, Source::Comments::Kept, prepare) {}
    std::string path;
    Source source;
  };
  struct Suspect {
    const File* file;
    const Routine* routine;
  };
  enum class Eviction : std::uint8_t { None, Whole, Body };
  using Evictions = std::vector<Eviction>;  // for each suspect
  struct Accused {
    Culprit culprit;
    // Whether the whole application is right without it alone, whether it is a closure in a
    // culprit, and its size: a small function is more often just inlined.
    std::tuple<bool, bool, std::size_t> rank;
  };

  void drop_preloading() {
    Reproducer plain = trials_.original();
    if (!trials_.profile().common_ini(plain.subject).contains("opcache.preload")) return;
    plain.configuration.ini["opcache.preload"] = "";
    if (trials_.is_wrong(plain)) configuration_ = plain.configuration;
  }

  bool is_wrong(Subject subject) { return trials_.is_wrong({std::move(subject), configuration_}); }

  void narrow_to_files() {
    trials_.begin_step("files");
    std::vector<std::string> cached;
    for (const auto& [path, text] : sources_) cached.push_back(path);
    const auto without = [&](const std::vector<bool>& is_dropped) {
      Subject subject = narrowed_;
      for (std::size_t index = 0; index < cached.size(); ++index) {
        if (is_dropped[index]) subject.uncached.push_back(cached[index]);
      }
      return subject;
    };
    // Functions share the counters that make them hot, so a file may be needed only until others
    // go.
    for (std::size_t before = 0; before != cached.size();) {
      before = cached.size();
      narrowed_ = without(support::drop_what_can_go(
          before, [&](const auto& drops) { return is_wrong(without(drops)); }));
      std::erase_if(cached, [&](const std::string& path) {
        return std::ranges::count(narrowed_.uncached, path) > 0;
      });
    }
    for (const std::string& path : cached)
      files_.emplace_back(path, sources_.at(path), trials_.phars().preparation_for(path));
  }

  Subject evicting(Subject subject, const Evictions& evictions, const File* also_in = nullptr,
                   const Edit& also = {}) const {
    for (const File& file : files_) {
      std::map<Eviction, std::vector<const Routine*>> routines;
      for (std::size_t index = 0; index < suspects_.size(); ++index) {
        if (evictions[index] != Eviction::None && suspects_[index].file == &file)
          routines[evictions[index]].push_back(suspects_[index].routine);
      }
      if (routines.empty() && &file != also_in) continue;
      subject.replace_source(file.path, file.source.edited([&](Rewrite& rewrite) {
        if (&file == also_in) also(rewrite);
        for (const Routine* routine : routines[Eviction::Body]) evict_body(*routine, rewrite);
        evict(routines[Eviction::Whole], rewrite);
      }));
    }
    return subject;
  }

  // Of those that are left.
  void evict_what_can_go(Eviction manner) {
    const auto with = [&](const std::vector<bool>& is_dropped) {
      Evictions wider = evictions_;
      auto next = is_dropped.begin();
      for (Eviction& each : wider) {
        if (each == Eviction::None && *next++) each = manner;
      }
      return wider;
    };
    evictions_ = with(support::drop_what_can_go(
        std::ranges::count(evictions_, Eviction::None),
        [&](const auto& drops) { return is_wrong(evicting(narrowed_, with(drops))); }));
  }

  void narrow_to_routines() {
    trials_.begin_step("functions");
    for (const File& file : files_) {
      for (const Routine& routine : file.source.routines()) suspects_.push_back({&file, &routine});
    }
    evictions_.resize(suspects_.size());
    evict_what_can_go(Eviction::Whole);
    if (std::ranges::count(evictions_, Eviction::None) > 1) evict_what_can_go(Eviction::Body);
  }

  void accuse(const Suspect& suspect) {
    Evictions alone(suspects_.size());
    alone[&suspect - suspects_.data()] = Eviction::Whole;
    const bool suffices = std::ranges::count(evictions_, Eviction::None) == 1 ||
                          !is_wrong(evicting(trials_.original().subject, alone));
    const Site& site = *suspect.routine->site;
    accused_.push_back({{suspect.routine->name, suspect.file->path, site.node.line},
                        {suffices, false, site.size}});
    accuse_closures(*suspect.file, site, suffices);
  }

  // A file may also be needed for what its classes and constants tell the compiler.
  void accuse_top_level(const File& file) {
    const auto is_here = [&](const Accused& each) { return each.culprit.file == file.path; };
    const Site& root = file.source.outline().root();
    const auto code = std::ranges::find_if(root.node.children, runs_code);
    const bool has_code = code != root.node.children.end();
    if (std::ranges::any_of(accused_, is_here) || (!has_code && !accused_.empty())) return;
    accused_.push_back({{std::string(harness::kTopLevel), file.path, has_code ? code->line : 1},
                        {has_code, false, 0}});
    accuse_closures(file, root, true);
  }

  void accuse_closures(const File& file, const Site& outer, bool suffices) {
    for (const Site& site : outer.subtree()) {
      const bool is_closure = site.is(Kind::Closure) || site.is(Kind::ArrowFunction);
      if (!is_closure || site.scope != &outer || site.is_constant ||
          closures_tried_++ >= tuning::kMostClosuresTried)
        continue;
      const auto is_wrong_as = [&](bool is_control) {
        return is_wrong(evicting(narrowed_, evictions_, &file, [&](Rewrite& rewrite) {
          evict_closure(site, is_control, rewrite);
        }));
      };
      if (!is_wrong_as(false) && is_wrong_as(true))
        accused_.push_back({{"{closure}", file.path, site.node.line}, {suffices, true, site.size}});
    }
  }

  Trials& trials_;
  const Texts& sources_;
  harness::Configuration configuration_ = trials_.original().configuration;
  Subject narrowed_;  // with only files_ cached
  std::deque<File> files_;
  std::vector<Suspect> suspects_;
  Evictions evictions_;
  std::vector<Accused> accused_;
  std::size_t closures_tried_ = 0;
};

}  // namespace

std::vector<Culprit> find_culprits(Trials& trials, const Texts& sources) {
  return CulpritSearch(trials, sources).run();
}

bool can_find_culprits(Trials& trials, const Texts& sources) {
  if (!has_phar(sources)) return true;
  trials.begin_step("unpacking");
  // The least experiment that there is: it keeps no source from opcache.
  Subject unpacked = trials.original().subject;
  unpacked.uncached.emplace_back("/dev/null");
  return trials.is_wrong(std::move(unpacked));
}

std::vector<harness::Workaround> find_workarounds(Trials& trials, const harness::Blame& blame,
                                                  const std::filesystem::path& folder) {
  trials.begin_step("workarounds");
  const auto works = [&](const harness::Workaround& way) {
    std::vector<std::string> added;
    for (const auto& [path, text] : way.files) {
      if (!std::filesystem::exists(path)) support::write_file(added.emplace_back(path), text);
    }
    if (trials.is_right_with(way.ini)) return true;
    for (const std::string& path : added) std::filesystem::remove(path);
    return false;
  };
  std::vector<harness::Workaround> proved;
  const auto& [subject, failing] = trials.original();
  for (const auto& [ways, all_at_once] :
       trials.profile().workarounds(subject, failing, blame, folder)) {
    if (!all_at_once.empty() && !trials.is_right_with(all_at_once)) continue;
    if (const auto way = std::ranges::find_if(ways, works); way != ways.end())
      proved.push_back(*way);
  }
  return proved;
}

}  // namespace offtrace::reducers
