// offtrace fmt: parses a program and prints it in conventional style.
#include "cli/commands/commands.h"
#include "cli/terminal/console.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "harness/phpt/inputs.h"
#include "support/error.h"

namespace offtrace::cli {
namespace {

class FmtCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("FILE", "", file_, "A .php or .phpt file, or -").required = true;
    usage.flag("--bare", bare_,
               "Print only the syntax tree, as the reducer does: no comments, and none of the "
               "author's line breaks or spellings");
    usage.examples = {"offtrace fmt bug.php", "offtrace fmt --bare bug.phpt > tidy.phpt"};
  }

  int run() override {
    harness::Input input = harness::read_input(file_);
    std::string& source = input.subject.script;
    try {
      source = bare_ ? syntax::print(syntax::parse(source)) : syntax::format(source);
    } catch (const syntax::SyntaxError& error) {
      throw support::Error(input.location(error.line()) + ": " + error.what());
    }
    if (input.test)
      input.test->set(input.test->find("FILE") != nullptr ? "FILE" : "FILEEOF", source);
    print(input.test ? input.test->text() : source);
    return kExitNothingFound;
  }

 private:
  std::string file_;
  bool bare_ = false;
};

}  // namespace

std::unique_ptr<Command> make_fmt() {
  return std::make_unique<FmtCommand>();
}

}  // namespace offtrace::cli
