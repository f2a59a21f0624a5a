#include "reducers/application/bundle.h"

#include <fmt/core.h>

#include "harness/oracle/commands.h"
#include "harness/site/route.h"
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
  const std::filesystem::path entry = application_.place.value().real_path();
  harness::Subject bundle =
      with(application_.web_requests.empty() ? loading(entry) + ";\n" : routing(), sources_);
  for (harness::WebRequest& step : bundle.web_requests) {
    if (step.event() != harness::Event::Touch) continue;
    const std::string path = weakly_canonical(entry.parent_path() / step.target);
    step.target = names_.contains(path) ? names_.at(path) : path;
  }
  return bundle;
}

// Every request comes to the bundle's script, which has to do what the web server did.
std::string Bundler::routing() const {
  const std::filesystem::path entry = application_.place.value().real_path();
  std::map<std::string_view, std::string> branches;
  for (const harness::WebRequest& request : application_.web_requests) {
    if (request.event()) continue;
    const harness::Route route = harness::route_for(request.path(), entry);
    const harness::Environment variables = {{"DOCUMENT_ROOT", entry.parent_path()},
                                            {"SCRIPT_FILENAME", route.script},
                                            {"SCRIPT_NAME", route.name},
                                            {"PHP_SELF", route.name + route.path_info},
                                            {"PATH_INFO", route.path_info}};
    std::string& code = branches[request.path()] =
        fmt::format("chdir({});", php_literal(route.script.parent_path().native()));
    for (const auto& [name, value] : variables) {
      if (!value.empty()) code += fmt::format("$_SERVER['{}'] = {};", name, php_literal(value));
    }
    code += loading(route.script) + ";";
  }
  std::string code;
  for (const auto& [path, branch] : branches)
    code += fmt::format("if (explode('?', $_SERVER['REQUEST_URI'])[0] === {}) {{ {} }} else ",
                        php_literal(path), branch);
  return fmt::format("{}{{ {}; }}\n", code, loading(entry));
}

harness::Subject Bundler::in_place() const {
  harness::Subject subject = application_;
  subject.is_command = false;
  for (const auto& [path, text] : sources_) {
    const Source source(text);
    if (!source.parses() || !path.starts_with('/')) continue;
    std::string printed = source.edited([](Rewrite&) {});
    if (path == application_.place.value().real_path()) {
      subject = subject.with_script(std::move(printed));
    } else {
      subject.files[subject.homes[path] = names_.at(path)] = std::move(printed);
    }
  }
  return subject;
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
