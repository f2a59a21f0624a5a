#include "fuzz/findings/finding.h"

#include "engine/diff/phpt.h"

namespace offtrace::fuzz {

std::string as_phpt(const std::string& title, const diff::Program& program, const diff::Ini& ini) {
  diff::Phpt test = diff::Phpt::parse("--TEST--\n" + title + "\n--FILE--\n", title);
  test.set_program({program.source, ini});
  return test.text();
}

}  // namespace offtrace::fuzz
