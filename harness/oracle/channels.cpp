#include "harness/oracle/channels.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace offtrace::harness {
namespace {

// Each request has its own, so that the length of one reply means nothing to the next.
void add_replies(const Outcome& outcome, std::vector<Channel>& channels) {
  std::string_view rest = outcome.output;
  channels.push_back({std::string(kOutputChannel)});
  for (std::size_t index = 0; index < outcome.replies.size(); ++index) {
    const Reply& reply = outcome.replies[index];
    const std::string heading = outcome.replies.size() > 1 ? reply.heading() : "";
    const std::size_t start = rest.find(heading);
    if (start == std::string_view::npos) break;  // --ignore has taken it out
    channels.back().text = rest.substr(0, start);
    rest.remove_prefix(start + heading.size());
    channels.push_back({fmt::format("the reply to request {}, {}", index + 1, reply.request)});
  }
  channels.back().text = rest;
}

}  // namespace

std::set<std::string> destinations_of(const Outcome& outcome) {
  std::set<std::string> names;
  for (const auto& [path, file] : outcome.files) names.insert(path);
  for (const auto& [address, bytes] : outcome.sent) names.insert(address);
  return names;
}

std::vector<Channel> channels_of(const Outcome& outcome, const std::set<std::string>& steady) {
  std::vector<Channel> channels;
  add_replies(outcome, channels);
  if (outcome.has_own_errors()) channels.push_back({"standard error", outcome.errors});
  channels.push_back({"the fatal errors", outcome.fatal_errors});

  Channel names = {"the list of written files and connections"};
  Channel states = {"the modes, owners and dates of written files", "", /*can_be_masked=*/false};
  Channel others = {"the files and connections whose names vary"};
  std::vector<std::string> other_states;
  const auto add = [&](const std::string& name, Channel channel) {
    names.text += name + "\n";
    if (steady.contains(name)) return channels.push_back(std::move(channel));
    others.text += channel.text + "\n";
  };
  for (const auto& [path, file] : outcome.files) {
    // What varies there may be just what the last run got wrong.
    add(path, {"the file " + path, file.contents, !file.builds_on_earlier});
    if (steady.contains(path)) {
      states.text += fmt::format("{}: {}\n", path, file.state);
    } else {
      other_states.push_back(file.state);
    }
  }
  for (const auto& [address, bytes] : outcome.sent)
    add(address, {"what was sent to " + address, bytes});
  std::ranges::sort(other_states);
  states.text += support::join(other_states, "\n");

  Channel statuses = {"the statuses of the replies", "", /*can_be_masked=*/false};
  for (const Reply& reply : outcome.replies)
    statuses.text += fmt::format("{}: {}\n", reply.request, reply.description());
  channels.insert(channels.end(), {names, others, states, statuses});
  channels.push_back({std::string(kStatusChannel),
                      fmt::format("{} {}", name_of(outcome.end), outcome.exit_code),
                      /*can_be_masked=*/false});
  return channels;
}

}  // namespace offtrace::harness
