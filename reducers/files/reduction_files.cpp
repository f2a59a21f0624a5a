// Checks where the result is to go, and writes it as a .php or a .phpt.
#include "reducers/files/reduction_files.h"

#include <fmt/core.h>

#include <utility>

#include "harness/oracle/commands.h"
#include "harness/phpt/admission.h"
#include "support/error.h"
#include "support/files.h"
#include "support/own_files.h"
#include "support/text.h"

namespace offtrace::reducers {

namespace fs = std::filesystem;

namespace {

bool is_source_of(const harness::Input& input, const fs::path& file) {
  std::error_code missing;
  if (input.name != "-") return fs::equivalent(input.name, file, missing);
  if (!fs::is_regular_file(file, missing)) return false;
  // A pipe does not say where its text came from.
  try {
    const harness::Subject subject = harness::read_input(file).subject;
    return subject.script == input.subject.script && subject.ini == input.subject.ini;
  } catch (const support::Error&) {
    return false;
  }
}

bool is_named_by(std::string_view command, const fs::path& file) {
  std::vector<std::string> words;
  try {
    words = support::split_command(command);
  } catch (const support::Error&) {
    return false;  // the shell will say what is wrong with it
  }
  // A bare name is of a file in the command's own working folder, unless it comes first.
  for (const std::string& word : words) {
    std::error_code missing;
    const bool is_path = &word == words.data() || support::contains(word, "/");
    if (is_path && fs::equivalent(word, file, missing)) return true;
  }
  return false;
}

}  // namespace

ReductionFiles::ReductionFiles(const harness::Input& input, std::string out,
                               std::string_view test_command)
    : input_(input), out_(std::move(out)) {
  const std::string extension = support::to_lower(out_.extension().native());
  writes_test_ = extension == ".phpt" || (input.test && extension != ".php");
  std::error_code missing;
  if (out_ != "-" && is_source_of(input, out_)) {
    throw support::Error("--out " + out_.native() + " is the input, which reduce never changes");
  }
  if (out_ == "-" || !out_.has_filename() ||
      (fs::exists(out_, missing) && !fs::is_regular_file(out_, missing))) {
    throw support::Error("--out needs the name of a plain file, not '" + out_.native() + "'");
  }
  if (is_named_by(test_command, out_))
    throw support::Error("--out " + out_.native() + " is a part of --test");
  // An application's files have a check of their own, which can say more.
  if (!input.subject.is_command) support::check_own_or_free(out_);
}

void ReductionFiles::check_not_loaded(harness::Target& target,
                                      const harness::Limits& limits) const {
  std::error_code missing;
  if (!fs::exists(out_, missing) || !target.info().has_whole_language) return;
  for (const std::string& path : loaded_files(target, input_.subject, limits)) {
    if (fs::equivalent(path, out_, missing))
      throw support::Error(fmt::format("--out would replace {}, which the input loads", path));
  }
}

void ReductionFiles::save(const Reproducer& reproducer, harness::Target* target,
                          const harness::Limits& limits) const {
  if (!writes_test_) return support::write_own_file(out_, reproducer.subject.script);
  harness::Phpt test = input_.test.value_or(
      harness::Phpt::parse("--TEST--\nReduced by offtrace\n--FILE--\n--EXPECT--\n", out_.native()));
  if (target == nullptr) {
    test.set_subject(reproducer.subject);
  } else {
    test.set_subject(reproducer.subject, reproducer.configuration, target->profile());
    test.remove("SKIPIF");
    // The runner has settings and a name of its own for the program.
    harness::Subject subject = test.subject_at(out_);
    subject.has_own_settings = reproducer.subject.has_own_settings;
    subject = admit(subject, test, *target, limits).subject;
    test.set_expected_output(
        target->run(subject, {}, {.limits = limits, .merges_errors = true}).output,
        subject.place.value().real_path().native());
  }
  support::write_own_file(out_, test.text());
}

harness::Input ReductionFiles::read_result(const Reproducer& best, harness::Target& target,
                                           const harness::Limits& limits) const {
  harness::Input result = harness::read_input(out_);
  if (writes_test_) {
    result.subject.has_own_settings = best.subject.has_own_settings;
    result.subject = admit(result.subject, result.test, target, limits).subject;
  } else {
    const std::optional<harness::Place> place = result.subject.place;
    result.subject = best.subject.detached();
    result.subject.place = place;
  }
  return result;
}

std::string ReductionFiles::save_other(const OtherBug& bug) const {
  const auto numbered = [&](int number) {
    return fs::path(out_).replace_extension(fmt::format(".other-{}.php", number));
  };
  const fs::path path = support::spare_name(numbered, bug.subject.script);
  if (!fs::exists(path)) support::write_own_file(path, bug.subject.script);
  return path;
}

std::string ReductionFiles::like_input(const harness::Subject& subject) const {
  if (!input_.test) return subject.script;
  harness::Phpt test = *input_.test;
  test.set_subject(subject);
  return test.text();
}

}  // namespace offtrace::reducers
