// Replaces what a program reads from outside with the value that it got, however long that is.
#include "reducers/passes/passes.h"
#include "reducers/passes/probe.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

constexpr std::uintmax_t kLongestInput = 1U << 20;

bool reads_input(const Site& site, bool has_servers) {
  if (!site.is_value() || site.role != Role::Read || site.is_constant) return false;
  // What a client of a database hands out.
  static const harness::Pattern kFetches("(?i)fetch|^curl_exec$|^[hm]?get(?:all)?$");
  if (has_servers && is_call(site.node) && kFetches.matches(callee_of(site.node))) return true;
  if (site.is(Kind::Call)) {
    return support::contains(
        " file_get_contents file stream_get_contents parse_ini_file glob scandir getenv "
        "getopt file_exists is_file is_dir is_readable filesize realpath fgets fread ",
        " " + callee_of(site.node) + " ");
  }
  const Node* root =
      site.is(Kind::Index) || site.is(Kind::Variable) ? root_variable(site.node) : nullptr;
  return root != nullptr && !site.is_in(Kind::Index) &&
         support::contains(" argv argc _SERVER _ENV _GET _POST _COOKIE _REQUEST ",
                           " " + root->text + " ");
}

bool names_opened_file(const Site& site) {
  return site.index == 0 && site.is_in(Kind::List) && site.parent->is_in(Kind::Call) &&
         callee_of(site.parent->parent->node) == "fopen" && is_expression(site.node);
}

// A stream that has the same bytes.
std::optional<Node> as_data_url(const Node& path) {
  std::error_code missing;
  if (!path.is(Kind::String) || !std::filesystem::is_regular_file(path.text, missing) ||
      std::filesystem::file_size(path.text, missing) > kLongestInput)
    return std::nullopt;
  return build::string("data:," + support::percent_encoded(support::read_file(path.text)));
}

// Returns whether it replaced one.
bool inline_one(Search& search) {
  const bool has_servers = search.best().subject.servers != nullptr;
  std::vector<const Site*> sites;
  for (const Site& site : search.outline()) {
    if (reads_input(site, has_servers) || names_opened_file(site)) sites.push_back(&site);
  }
  std::vector<Nodes> values = probe_values(search, sites, kLongestInput);
  Edits edits;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    if (values[index].size() != 1) continue;
    std::optional<Node> value = reads_input(*sites[index], has_servers)
                                    ? std::move(values[index][0])
                                    : as_data_url(values[index][0]);
    if (value) edits.push_back(replacing(sites[index]->node, std::move(*value)));
  }
  return search.choose(edits);
}

}  // namespace

bool inline_inputs(Search& search) {
  bool improved = false;
  while (inline_one(search)) improved = true;
  return improved;
}

}  // namespace offtrace::reducers
