// One application on its way from a verdict to its culprit and a small program.
//
// Each step is taken when it is first asked for, and all but the first need a divergence. A step
// can take hours, so the answers of the trials and the best program so far go to a checkpoint. Its
// key is a hash of the sources, the settings and the build: after any change, the work starts
// afresh.
#pragma once

#include <filesystem>
#include <optional>

#include "harness/phpt/admission.h"
#include "harness/phpt/inputs.h"
#include "reducers/application/trials.h"
#include "reducers/reducer.h"
#include "reducers/source.h"

namespace offtrace::triage {

inline constexpr std::string_view kOnlyAsItIs =
    "it goes wrong only with its files as they are, and not once their comments and layout are "
    "gone";

// A phar is a whole application, also where it is named without `--`.
bool is_phar_file(const std::filesystem::path& file);

class Application {
 public:
  Application(harness::Target& target, harness::Input input, const harness::Limits& limits,
              std::filesystem::path checkpoint, harness::OnStatus on_status,
              const harness::OnStatus& on_note);

  harness::Target& target() const { return target_; }
  const harness::Limits& limits() const { return limits_; }
  const harness::Input& input() const { return input_; }
  const reducers::Texts& sources() const { return sources_; }
  std::size_t count_tokens() const;  // of all the sources
  bool has_begun_to_reduce() const { return best_.has_value(); }

  const harness::Judgement& judgement();
  // It cannot if the bug goes away when its phars are unpacked.
  bool can_blame();
  const harness::Blame& blame();
  std::vector<harness::Workaround> workarounds(const std::filesystem::path& folder);

  // Nothing if it goes wrong only with its files exactly as they are. Other files are named
  // `stem`.1.inc and so on.
  std::optional<reducers::Reduction> reduce(const std::string& stem,
                                            reducers::ReduceOptions options);

  // Removes the checkpoint.
  void finish();

 private:
  reducers::Trials& trials();
  void save();

  harness::Target& target_;
  harness::Input input_;
  harness::Limits limits_;
  std::filesystem::path checkpoint_;
  harness::OnStatus on_status_;
  harness::Admission admission_;
  harness::Blame blame_;
  reducers::Texts sources_;
  std::string key_;

  reducers::Answers answers_;
  std::optional<reducers::Reproducer> best_;
  std::size_t tokens_of_best_ = 0;  // once the reduction has said
  std::optional<support::Stopwatch> since_saved_;
  std::optional<harness::Judgement> judgement_;
  std::optional<reducers::Trials> trials_;
  bool is_cut_down_ = false;
  bool has_blamed_ = false;
};

}  // namespace offtrace::triage
