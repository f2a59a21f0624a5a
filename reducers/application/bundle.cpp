#include "reducers/application/bundle.h"

#include <fmt/core.h>

#include "harness/oracle/commands.h"
#include "reducers/application/relocation.h"

namespace offtrace::reducers {

using harness::php_literal;

std::string name_of_copy(const std::string& stem, std::size_t number) {
  return fmt::format("{}.{}.inc", stem, number);
}

Bundler::Bundler(const harness::Subject& application, const Texts& sources, const std::string& stem)
    : application_(application), sources_(sources) {
  for (const auto& [path, text] : sources)
    names_.emplace(path, name_of_copy(stem, names_.size() + 1));
}

std::string Bundler::loading(const std::string& path) {
  return fmt::format("require_once \\{}({})", kLocator, php_literal(path));
}

harness::Subject Bundler::whole() const {
  return with(loading(application_.place.value().real_path()) + ";\n", sources_);
}

harness::Subject Bundler::with(std::string_view code, const Texts& texts) const {
  harness::Subject bundle = application_.detached();
  std::map<std::string, std::string> copies;
  for (const auto& each : texts) {
    const std::string& path = each.first;
    const Source source(each.second);
    if (!source.parses()) continue;  // and so is loaded from where it lies
    bundle.files[names_.at(path)] =
        source.edited([&](Rewrite& rewrite) { free_from_place(path, source.outline(), rewrite); });
    copies[path] = names_.at(path);
  }
  bundle.script = fmt::format("<?php\n{}chdir({});\n", locator_function(kLocator, copies),
                              php_literal(application_.place.value().folder.native()));
  bundle.script += code;
  return bundle;
}

void Bundler::free_from_place(const std::string& path, const Outline& outline,
                              Rewrite& rewrite) const {
  const std::string folder = std::filesystem::path(path).parent_path();
  for (const Site& site : outline) {
    const Node& node = site.node;
    // A program that names one of its sources, as to opcache_invalidate(), means the copy.
    if (node.op == Operator::Concat && node.is(Kind::Binary) && is_magic(node[0], "__dir__") &&
        node[1].is(Kind::String) && !site.is_in(Kind::Include) &&
        names_.contains(folder + node[1].text)) {
      rewrite.replace(node, build::binary(Operator::Concat, node[0],
                                          build::string("/" + names_.at(folder + node[1].text))));
    }
  }
  relocate(path, kLocator, outline, rewrite);
}

}  // namespace offtrace::reducers
