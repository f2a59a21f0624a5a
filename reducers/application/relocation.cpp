#include "reducers/application/relocation.h"

#include <fmt/core.h>

#include "harness/oracle/commands.h"
#include "reducers/application/phars.h"

namespace offtrace::reducers {
namespace {

// As PHP looks for an include: along include_path, and then beside the file that asks.
constexpr std::string_view kPlainLocator = R"(function {}($path, $folder = '.') {{
    return [{}][stream_resolve_include_path($path) ?: realpath("$folder/$path")] ?? $path;
}}
)";

// PHP has no realpath() for a file in a phar, which may be named through an alias. But stat() gives
// each an inode of its own. PHP also looks for a relative path in the folder of the phar that it
// entered first, which is taken to lie above the file that asks.
constexpr std::string_view kPharLocator = R"(function {}($path, $folder = '.') {{
    $copies = [{}];
    $names = [stream_resolve_include_path($path) ?: $path, "$folder/$path"];
    while (str_starts_with($folder = dirname($folder), 'phar://')) $names[] = "$folder/$path";
    foreach ($names as $name) {{
        if (!is_file($name)) continue;
        if (!str_starts_with($name, 'phar://')) return $copies[realpath($name)] ?? $path;
        foreach ($copies as $original => $copy) {{
            if (basename($original) == basename($name) && @stat($original) == stat($name)) return $copy;
        }}
        return $name;
    }}
    return $path;
}}
)";

}  // namespace

std::string locator_function(std::string_view name,
                             const std::map<std::string, std::string>& copies) {
  std::string table;
  for (const auto& [original, copy] : copies)
    table += fmt::format("{} => {}, ", harness::php_literal(original), harness::php_literal(copy));
  return has_phar(copies) ? fmt::format(kPharLocator, name, table)
                          : fmt::format(kPlainLocator, name, table);
}

void relocate(const std::string& path, std::string_view locator, const Outline& outline,
              Rewrite& rewrite) {
  const std::string folder = std::filesystem::path(path).parent_path();
  // From the inside out, since each edit takes those below it along.
  for (auto site = outline.rbegin(); site != outline.rend(); ++site) {
    const Node& node = site->node;
    if (is_magic(node, "__dir__")) rewrite.replace(node, build::string(folder));
    if (is_magic(node, "__file__")) rewrite.replace(node, build::string(path));
    name_own_phar(path, node, rewrite);
    if (node.is(Kind::Include) && node.text != "eval") {
      rewrite.replace(node[0],
                      build::call(fmt::format("\\{}", locator),
                                  build::nodes(rewrite.result_of(node[0]), build::string(folder))));
    }
  }
}

bool is_magic(const Node& node, std::string_view name) {
  return node.is(Kind::Constant) && key_of(node.text) == name;
}

}  // namespace offtrace::reducers
