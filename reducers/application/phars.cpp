#include "reducers/application/phars.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/oracle/commands.h"
#include "reducers/application/relocation.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

using harness::php_literal;

constexpr std::string_view kPharScheme = "phar://";
constexpr std::string_view kEndOfStub = "__HALT_COMPILER();";
// Where a phar in tar or zip format keeps its stub.
constexpr std::string_view kStubEntry = "/.phar/stub.php";
constexpr std::string_view kUnpackedLocator = "offtrace_unpacked";

// Notes each path, and its text in hexadecimal. Only a phar with the usual extension can be opened
// as an object, and one without is neither compressed nor a tar.
constexpr std::string_view kPharReader = R"php(
foreach ([{}] as $phar) {{
    Phar::loadPhar($phar);
    try {{ $stub = (new Phar($phar))->getStub(); }} catch (Throwable) {{ $stub = file_get_contents($phar); }}
    offtrace_note("$phar\0" . bin2hex(explode('{}', $stub)[0]) . "\0");
}}
foreach ([{}] as $path) {{
    if (is_string($text = @file_get_contents($path))) offtrace_note("$path\0" . bin2hex($text) . "\0");
}}
)php";

// The real path of the phar that holds this file, or nothing. The rest of the path is no file.
std::string phar_round(std::string_view entry) {
  if (!is_in_phar(entry)) return {};
  std::filesystem::path path = entry.substr(kPharScheme.size());
  std::error_code missing;
  while (path.has_relative_path() && !is_regular_file(path, missing)) path = path.parent_path();
  return path.has_relative_path() ? path : "";
}

std::string from_hexadecimal(std::string_view digits) {
  std::string bytes;
  for (std::size_t at = 0; at + 1 < digits.size(); at += 2)
    bytes += static_cast<char>(std::stoi(std::string(digits.substr(at, 2)), nullptr, 16));
  return bytes;
}

std::string list_of_literals(const std::set<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += php_literal(text) + ", ";
  return list;
}

}  // namespace

bool is_in_phar(std::string_view path) {
  return path.starts_with(kPharScheme);
}

bool has_phar(const Texts& sources) {
  return std::ranges::any_of(sources, [](const auto& each) { return is_in_phar(each.first); });
}

void read_phars(harness::Target& target, const harness::Subject& application,
                const std::vector<std::string>& paths, Texts& sources) {
  std::set<std::string> phars;
  std::set<std::string> entries;
  for (const std::string& path : paths) {
    const std::string phar = phar_round(path);
    if (!phar.empty()) phars.insert(phar);
    if (!phar.empty() && !path.ends_with(kStubEntry)) entries.insert(path);
  }
  if (phars.empty()) return;
  harness::Subject reader("<?php", application.ini);
  reader.php_ini = application.php_ini;
  reader.inherited = application.inherited;
  reader.prelude =
      fmt::format(kPharReader, list_of_literals(phars), kEndOfStub, list_of_literals(entries));
  reader.ini["opcache.preload"] = "";
  const std::string notes = target.run(reader, {}, {.limits = harness::kGenerousLimits}).notes;
  const std::vector<std::string_view> fields = support::split(notes, '\0');
  for (std::size_t index = 0; index + 1 < fields.size(); index += 2) {
    const std::string path(fields[index]);
    // The stub of a phar that is only opened, and not included, never runs.
    if (is_in_phar(path) || sources.contains(path))
      sources[path] = from_hexadecimal(fields[index + 1]);
  }
}

void name_own_phar(const std::string& path, const Node& call, Rewrite& rewrite) {
  if (!call.is(Kind::StaticCall) || key_of(call[0].text) != "phar") return;
  const std::string method = key_of(call[1].text);
  const Nodes& arguments = call[2].children;
  if (method == "mapphar" || method == "webphar") {
    Nodes loading = build::nodes(build::string(is_in_phar(path) ? phar_round(path) : path));
    if (!arguments.empty()) loading.push_back(rewrite.result_of(arguments.front()));  // its alias
    rewrite.replace(call, build::static_call("\\Phar", "loadPhar", std::move(loading)));
  }
  if (method == "running" && is_in_phar(path)) {
    const bool has_scheme = arguments.empty() || key_of(arguments.front().text) == "true";
    rewrite.replace(
        call, build::string(fmt::format("{}{}", has_scheme ? kPharScheme : "", phar_round(path))));
  }
}

UnpackedPhars::UnpackedPhars(const harness::Subject& application, const Texts& sources)
    : application_(application) {
  if (!has_phar(sources)) return;
  folder_ = std::make_unique<support::ScratchFolder>();
  std::set<std::string> phars;
  for (const auto& [path, text] : sources) phars.insert(phar_round(path));
  for (const auto& [path, text] : sources) {
    const Source source(text, Source::Comments::Kept, preparation_for(path));
    const auto includes = [](const Site& site) { return site.is(Kind::Include); };
    const auto prepared = [&] { return source.edited([](Rewrite&) {}); };
    if (is_in_phar(path) || phars.contains(path)) {
      copies_[path] =
          folder_->put(fmt::format("{}.php", copies_.size()), source.parses() ? prepared() : text);
    } else if (std::ranges::any_of(source.outline(), includes)) {
      redirected_[path] = prepared();
    }
  }
}

Source::Preparation UnpackedPhars::preparation_for(const std::string& path) const {
  if (!folder_) return {};
  return [path](const Outline& outline, Rewrite& rewrite) {
    relocate(path, kUnpackedLocator, outline, rewrite);
  };
}

harness::Subject UnpackedPhars::runnable(harness::Subject variant) const {
  if (!folder_ || !variant.place) return variant;
  const std::string entry = variant.place->real_path();
  Texts edits = variant.stand_ins;
  if (variant.script != application_.script) edits[entry] = variant.script;
  if (edits.empty() && variant.uncached.empty()) return variant;

  const auto place_of = [&](const std::string& path) {
    return copies_.contains(path) ? copies_.at(path) : path;
  };
  variant.script = application_.script;
  variant.place = application_.place;
  variant.stand_ins.clear();
  edits.insert(redirected_.begin(), redirected_.end());
  for (auto& [path, text] : edits) variant.replace_source(place_of(path), std::move(text));
  for (std::string& path : variant.uncached) path = place_of(path);
  variant.prelude += locator_function(kUnpackedLocator, copies_);
  // A stand-in for the phar itself would hide its data too, so the copy of its stub runs first.
  if (copies_.contains(entry))
    variant.prelude += fmt::format("require {}; exit;\n", php_literal(copies_.at(entry)));
  return variant;
}

}  // namespace offtrace::reducers
