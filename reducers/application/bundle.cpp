#include "reducers/application/bundle.h"

#include <fmt/core.h>

#include "harness/commands.h"

namespace offtrace::reducers {
namespace {

using harness::php_literal;

// As PHP looks for an include: along include_path, and then beside the file that asks.
constexpr std::string_view kOpening = R"(<?php
function {}($path, $folder = '.') {{
    return [{}][stream_resolve_include_path($path) ?: realpath("$folder/$path")] ?? $path;
}}
chdir({});
)";

bool is_magic(const Node& node, std::string_view name) {
  return node.is(Kind::Constant) && key_of(node.text) == name;
}

}  // namespace

Bundler::Bundler(const harness::Subject& application, const Texts& sources, const std::string& stem)
    : application_(application), sources_(sources) {
  for (const auto& [path, text] : sources)
    names_.emplace(path, fmt::format("{}.{}.inc", stem, names_.size() + 1));
}

std::string Bundler::loading(const std::string& path) {
  return fmt::format("require_once \\{}({})", kLocator, php_literal(path));
}

harness::Subject Bundler::whole() const {
  return with(loading(application_.place.value().real_path()) + ";\n", sources_);
}

harness::Subject Bundler::with(std::string_view code, const Texts& texts) const {
  harness::Subject bundle = application_.detached();
  std::string places;
  for (const auto& each : texts) {
    const std::string& path = each.first;
    const Source source(each.second);
    if (!source.parses()) continue;  // and so is loaded from where it lies
    bundle.files[names_.at(path)] =
        source.edited([&](Rewrite& rewrite) { free_from_place(path, source.outline(), rewrite); });
    places += fmt::format("{} => {}, ", php_literal(path), php_literal(names_.at(path)));
  }
  bundle.script = fmt::format(kOpening, kLocator, places,
                              php_literal(application_.place.value().folder.native()));
  bundle.script += code;
  return bundle;
}

void Bundler::free_from_place(const std::string& path, const Outline& outline,
                              Rewrite& rewrite) const {
  const std::string folder = std::filesystem::path(path).parent_path();
  // From the inside out, since each edit takes those below it along.
  for (auto site = outline.rbegin(); site != outline.rend(); ++site) {
    const Node& node = site->node;
    if (is_magic(node, "__dir__")) rewrite.replace(node, build::string(folder));
    if (is_magic(node, "__file__")) rewrite.replace(node, build::string(path));
    if (node.is(Kind::Include) && node.text != "eval") {
      rewrite.replace(node[0],
                      build::call(fmt::format("\\{}", kLocator),
                                  build::nodes(rewrite.result_of(node[0]), build::string(folder))));
    }
    // A program that names one of its sources, as to opcache_invalidate(), means the copy.
    if (node.op == Operator::Concat && node.is(Kind::Binary) && is_magic(node[0], "__dir__") &&
        node[1].is(Kind::String) && !site->is_in(Kind::Include) &&
        names_.contains(folder + node[1].text)) {
      rewrite.replace(node, build::binary(Operator::Concat, node[0],
                                          build::string("/" + names_.at(folder + node[1].text))));
    }
  }
}

}  // namespace offtrace::reducers
