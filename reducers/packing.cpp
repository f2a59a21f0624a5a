#include "reducers/packing.h"

#include "engine/syntax/lexer.h"
#include "engine/syntax/printer.h"
#include "reducers/source.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

constexpr std::string_view kDirective = "file";

class Unpacking final : public Predicate {
 public:
  explicit Unpacking(Predicate& inner) : inner_(inner) {}

  bool holds(const Reproducer& candidate, unsigned job) override {
    return inner_.holds(opened(candidate), job);
  }
  void settle(const Reproducer& candidate, unsigned job, bool held) override {
    inner_.settle(opened(candidate), job, held);
  }
  bool confirm(const Reproducer& candidate) override { return inner_.confirm(opened(candidate)); }
  std::optional<std::string> reference_output(const harness::Subject& subject) override {
    return inner_.reference_output(unpacked(subject));
  }
  const harness::TargetProfile& profile() const override { return inner_.profile(); }
  bool needs_sound_programs() const override { return inner_.needs_sound_programs(); }

 private:
  static Reproducer opened(const Reproducer& candidate) {
    return {unpacked(candidate.subject), candidate.configuration};
  }

  Predicate& inner_;
};

}  // namespace

const std::string* packed_file(const Node& statement) {
  const bool is_file = statement.is(Kind::Declare) && statement[1].present() &&
                       !statement[0].children.empty() && statement[0][0].text == kDirective &&
                       statement[0][0][0].is(Kind::String);
  return is_file ? &statement[0][0][0].text : nullptr;
}

harness::Subject packed(harness::Subject subject) {
  const Source script(subject.script);
  if (!script.parses()) return subject;
  Node all = script.outline().root().node;
  std::erase_if(subject.files, [&](const auto& file) {
    const Source source(file.second);
    if (!source.parses()) return false;
    Node directive = build::declarator(std::string(kDirective), build::string(file.first));
    all.children.push_back(build::node(
        Kind::Declare, build::nodes(build::list(build::nodes(std::move(directive))),
                                    build::block(source.outline().root().node.children))));
    return true;
  });
  return subject.with_script(syntax::print(all));
}

harness::Subject unpacked(harness::Subject subject) {
  if (!support::contains(subject.script, "declare(file=")) return subject;
  const Source all(subject.script);
  if (!all.parses()) return subject;
  std::string script = all.edited([&](Rewrite& rewrite) {
    for (const Node& statement : all.outline().root().node.children) {
      const std::string* name = packed_file(statement);
      if (name == nullptr) continue;
      rewrite.remove(statement);
      // A pass may have cut the name short.
      if (name->ends_with(".inc"))
        subject.files[*name] = syntax::print(build::node(Kind::File, statement[1].children));
    }
  });
  return subject.with_script(std::move(script));
}

std::unique_ptr<Predicate> for_packed(Predicate& predicate) {
  return std::make_unique<Unpacking>(predicate);
}

std::size_t count_tokens(const harness::Subject& subject) {
  std::size_t tokens = syntax::count_tokens(subject.script);
  for (const auto& [name, text] : subject.files) tokens += syntax::count_tokens(text);
  return tokens;
}

}  // namespace offtrace::reducers
