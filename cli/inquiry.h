// One application on its way from a verdict to its culprit and a small program.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/inputs.h"
#include "cli/progress_line.h"
#include "harness/admission.h"
#include "reducers/application/source.h"
#include "reducers/application/trials.h"
#include "reducers/reducer.h"

namespace offtrace::cli {

// A phar is a whole application, also where it is named without `--`.
bool is_phar_file(const std::filesystem::path& file);

// Each step is taken when it is first asked for. All but the first need a divergence.
class Inquiry {
 public:
  // What it learns is kept in `checkpoint`, for as long as the application stays as it is.
  Inquiry(harness::Target& target, Input input, const harness::Limits& limits,
          std::filesystem::path checkpoint, ProgressLine& progress);

  const Input& input() const { return input_; }
  const reducers::Texts& sources() const { return sources_; }
  std::size_t count_tokens() const;  // of all the sources
  bool has_begun_to_reduce() const { return best_.has_value(); }

  const harness::Judgement& judgement();
  // It cannot if the bug goes away when its phars are unpacked.
  bool can_blame();
  const harness::Blame& blame();
  std::vector<harness::Workaround> workarounds(const std::filesystem::path& folder);

  // Nothing if it goes wrong only in its own tree. Other files are named `stem`.1.inc and so on.
  std::optional<reducers::Reduction> reduce(const std::string& stem,
                                            reducers::ReduceOptions options);

  // Removes the checkpoint.
  void finish();

 private:
  reducers::Trials& trials();
  void save() const;

  harness::Target& target_;
  Input input_;
  harness::Limits limits_;
  std::filesystem::path checkpoint_;
  ProgressLine& progress_;
  harness::Admission admission_;
  harness::Blame blame_;
  reducers::Texts sources_;
  std::string key_;

  reducers::Answers answers_;
  std::optional<reducers::Reproducer> best_;
  std::optional<harness::Judgement> judgement_;
  std::optional<reducers::Trials> trials_;
  bool has_blamed_ = false;
};

}  // namespace offtrace::cli
