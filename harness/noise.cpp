#include "harness/noise.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace offtrace::harness {
namespace {

std::optional<std::string> telling_line(const std::vector<std::string_view>& lines,
                                        std::size_t index) {
  if (index + 1 < lines.size() && lines[index].empty() && !lines[index + 1].empty()) ++index;
  if (index >= lines.size() || (index + 1 == lines.size() && lines[index].empty()))
    return std::nullopt;
  return std::string(lines[index]);
}

}  // namespace

// In the order in which a difference tells most.
std::vector<Noise::Channel> Noise::channels_of(const Outcome& outcome) {
  std::vector<Channel> channels = {{std::string(kOutputChannel), outcome.output}};
  if (outcome.has_own_errors()) channels.push_back({"standard error", outcome.errors});
  std::string list;
  for (const auto& [path, file] : outcome.files) {
    channels.push_back({"the file " + path, file.contents});
    list += fmt::format("{}: {}\n", path, file.state);
  }
  channels.push_back({"the list of written files", list});
  channels.push_back(
      {std::string(kStatusChannel), fmt::format("{} {}", name_of(outcome.end), outcome.exit_code)});
  return channels;
}

Noise::Noise(const Outcome& reference) : channels_(channels_of(reference)) {}

void Noise::add(const Outcome& variant) {
  const std::vector<Channel> others = channels_of(variant);
  for (Channel& channel : channels_) {
    const auto other = std::ranges::find(others, channel.name, &Channel::name);
    if (other == others.end()) {
      channel.add({});
    } else if (other->text != channel.text) {
      channel.add(support::split(other->text, '\n'));
    }
  }
}

bool Noise::is_empty() const {
  return std::ranges::all_of(channels_,
                             [](const Channel& channel) { return channel.is_noisy.empty(); });
}

std::vector<std::string> Noise::lines() const {
  std::vector<std::string> noisy;
  for (const Channel& channel : channels_) {
    const Lines all = support::split(channel.text, '\n');
    for (std::size_t index = 0; index < channel.is_noisy.size(); ++index) {
      if (channel.is_noisy[index]) noisy.emplace_back(all[index]);
    }
  }
  return noisy;
}

std::optional<Parting> Noise::parting(const Outcome& outcome) const {
  const std::vector<Channel> others = channels_of(outcome);
  for (const Channel& channel : channels_) {
    // A file that is missing shows in the list.
    const auto other = std::ranges::find(others, channel.name, &Channel::name);
    if (other == others.end() || other->text == channel.text) continue;
    if (auto found = channel.parting(support::split(other->text, '\n'))) return found;
  }
  return std::nullopt;
}

void Noise::Channel::add(const Lines& variant) {
  const Lines lines = support::split(text, '\n');
  is_noisy.resize(lines.size());
  if (variant.size() == lines.size()) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (lines[index] != variant[index]) is_noisy[index] = true;
    }
    return;
  }
  // Where the two ends overlap, the lines in both could as well be the ones that came or went.
  stretches = true;
  const std::size_t head = std::ranges::mismatch(lines, variant).in1 - lines.begin();
  const std::size_t tail =
      std::mismatch(lines.rbegin(), lines.rend(), variant.rbegin(), variant.rend()).first.base() -
      lines.begin();
  const std::size_t first = std::min({head, tail, lines.size() - 1});
  std::fill_n(is_noisy.begin() + static_cast<std::ptrdiff_t>(first),
              std::max({head, tail, first + 1}) - first, true);
}

std::optional<Parting> Noise::Channel::parting(const Lines& actual) const {
  const Lines lines = support::split(text, '\n');
  const bool is_aligned = !stretches && actual.size() == lines.size();
  // Otherwise only what precedes all noise can be found from the start, and what follows it from
  // the end.
  const std::size_t head =
      is_noisy.empty() ? lines.size()
                       : std::find(is_noisy.begin(), is_noisy.end(), true) - is_noisy.begin();
  const std::size_t tail = is_noisy.rend() - std::find(is_noisy.rbegin(), is_noisy.rend(), true);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (index >= head && (is_aligned ? is_noisy[index] : index < tail)) continue;
    const std::size_t other = index < head ? index : index + actual.size() - lines.size();
    const bool has_more = is_noisy.empty() && index + 1 == lines.size();
    if (other >= actual.size() || lines[index] != actual[other] || has_more)
      return Parting{name, index + 1, telling_line(lines, index), telling_line(actual, other)};
  }
  return std::nullopt;
}

}  // namespace offtrace::harness
