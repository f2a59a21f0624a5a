#include "harness/site/route.h"

#include "support/text.h"

namespace offtrace::harness {

Route route_for(std::string_view path, const std::filesystem::path& entry) {
  constexpr std::string_view kBeforeInfo = ".php/";
  const std::string decoded = support::percent_decoded(path);
  const std::size_t at = decoded.find(kBeforeInfo);
  const std::string name =
      decoded.substr(1, at == std::string::npos ? at : at + kBeforeInfo.size() - 2);
  std::filesystem::path named = (entry.parent_path() / name).lexically_normal();
  if (name.ends_with('/')) named /= "index.php";
  std::error_code missing;
  if (named.extension() != ".php" || !is_regular_file(named, missing))
    return {entry, "/" + entry.filename().native()};
  return {named, "/" + named.lexically_relative(entry.parent_path()).native(),
          decoded.substr(1 + name.size())};
}

}  // namespace offtrace::harness
