// Checks where the result is to go, and writes it as a .php or a .phpt.
#include "cli/reduction_files.h"

#include <fmt/core.h>

#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::cli {

namespace fs = std::filesystem;

ReductionFiles::ReductionFiles(const Input& input, std::string out)
    : input_(input), out_(std::move(out)) {
  const std::string extension = support::to_lower(out_.extension().native());
  writes_test_ = extension == ".phpt" || (input.test && extension != ".php");
  std::error_code missing;
  if (fs::equivalent(input.name, out_, missing)) {
    throw support::Error("--out " + out_.native() + " is the input, which reduce never changes");
  }
  if (out_ == "-" || !out_.has_filename() ||
      (fs::exists(out_, missing) && !fs::is_regular_file(out_, missing))) {
    throw support::Error("--out needs the name of a plain file, not '" + out_.native() + "'");
  }
}

void ReductionFiles::save(const reducers::Reproducer& reproducer, harness::Target* target,
                          const harness::Limits& limits) const {
  if (!writes_test_) return support::write_file(out_, reproducer.subject.script);
  harness::Phpt test = input_.test.value_or(
      harness::Phpt::parse("--TEST--\nReduced by offtrace\n--FILE--\n--EXPECT--\n", out_.native()));
  if (target == nullptr) {
    test.set_subject(reproducer.subject);
  } else {
    test.set_expected_output(target->run(reproducer.subject, {}, {.limits = limits}).output);
    target->profile().write_test(reproducer.subject, reproducer.configuration, test);
  }
  support::write_file(out_, test.text());
}

std::string ReductionFiles::save_other(const reducers::OtherBug& bug) const {
  for (int number = 1;; ++number) {
    const fs::path path = fs::path(out_).replace_extension(fmt::format(".other-{}.php", number));
    std::error_code missing;
    if (fs::exists(path, missing) && support::read_file(path) != bug.subject.script) continue;
    if (!fs::exists(path, missing)) support::write_file(path, bug.subject.script);
    return path;
  }
}

std::string ReductionFiles::like_input(const harness::Subject& subject) const {
  if (!input_.test) return subject.script;
  harness::Phpt test = *input_.test;
  test.set_subject(subject);
  return test.text();
}

}  // namespace offtrace::cli
