#include "harness/oracle/noise.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <span>

#include "support/text.h"

namespace offtrace::harness {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t kMostTokensListed = 20;  // of one channel
constexpr std::size_t kLongestTokenListed = 40;

std::optional<std::string> telling_line(const Lines& lines, std::size_t index) {
  if (index + 1 < lines.size() && lines[index].empty() && !lines[index + 1].empty()) ++index;
  if (index >= lines.size() || (index + 1 == lines.size() && lines[index].empty()))
    return std::nullopt;
  return std::string(lines[index]);
}

Lines sorted_lines(std::string_view text) {
  Lines lines = support::split(text, '\n');
  std::ranges::sort(lines);
  return lines;
}

std::size_t count_changes(const Lines& lines, const Lines& others) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < lines.size(); ++index)
    count += changes_between(lines[index], others[index]).size();
  return count;
}

// As when workers that run side by side each print their own lines.
bool is_reordered(std::string_view text, std::string_view other) {
  const Lines lines = support::split(text, '\n');
  const Lines others = support::split(other, '\n');
  return lines.size() == others.size() && text.find('\0') == std::string_view::npos &&
         count_changes(sorted_lines(text), sorted_lines(other)) < count_changes(lines, others);
}

using Positions = std::map<std::string_view, std::size_t>;

// Of each line's first occurrence.
Positions positions_in(std::string_view text) {
  Positions positions;
  for (const std::string_view line : support::split(text, '\n'))
    positions.emplace(line, positions.size());
  return positions;
}

const Channel* find_channel(const std::vector<Channel>& channels, const std::string& name) {
  const auto found = std::ranges::find(channels, name, &Channel::name);
  return found == channels.end() ? nullptr : &*found;
}

}  // namespace

Noise::Noise(const Outcome& reference)
    : reference_(reference), steady_destinations_(destinations_of(reference)) {
  start_again();
}

std::string Noise::in_own_order(const Channel& channel) const {
  if (!unordered_channels_.contains(channel.name)) return channel.text;
  std::string text;
  for (const std::string_view line : sorted_lines(channel.text)) text.append(line).push_back('\n');
  return text;
}

void Noise::start_again() {
  channels_.clear();
  for (const Channel& channel : channels_of(reference_, steady_destinations_))
    channels_.push_back({channel, Mask(in_own_order(channel))});
  for (std::size_t index = 0; index < variants_.size(); ++index)
    learn(channels_of(variants_[index].outcome.value(), steady_destinations_), index);
}

void Noise::learn(const std::vector<Channel>& variant, Mask::Cause cause) {
  for (auto& [channel, mask] : channels_) {
    // A channel that is missing shows in another, which lists it.
    if (const Channel* other = find_channel(variant, channel.name)) {
      mask.learn(in_own_order(*other), cause,
                 !variants_[cause].excuse.empty() && channel.can_be_masked && other->can_be_masked);
    }
  }
}

void Noise::add(Variant variant) {
  if (same_behaviour(reference_, variant.outcome.value()) ||
      variants_.size() > std::numeric_limits<Mask::Cause>::max())
    return;
  const Variant& added = variants_.emplace_back(std::move(variant));
  const std::set<std::string> destinations = destinations_of(added.outcome.value());
  if (std::erase_if(steady_destinations_,
                    [&](const std::string& name) { return !destinations.contains(name); }) > 0)
    start_again();

  const std::vector<Channel> others = channels_of(added.outcome.value(), steady_destinations_);
  const std::size_t unordered_before = unordered_channels_.size();
  for (const auto& [channel, mask] : channels_) {
    const Channel* other = find_channel(others, channel.name);
    if (other != nullptr && !added.excuse.empty() && channel.can_be_masked &&
        other->text != channel.text && is_reordered(channel.text, other->text))
      unordered_channels_.insert(channel.name);
  }
  if (unordered_channels_.size() > unordered_before) return start_again();
  learn(others, variants_.size() - 1);
}

bool Noise::is_empty() const {
  return variants_.empty();
}

std::vector<std::string> Noise::lines() const {
  std::vector<std::string> noisy;
  for (const auto& [channel, mask] : channels_) {
    const Lines marked = unordered_channels_.contains(channel.name)
                             ? support::split(channel.text, '\n')
                             : mask.marked_lines();
    noisy.insert(noisy.end(), marked.begin(), marked.end());
  }
  return noisy;
}

std::vector<Omission> Noise::left_out() const {
  std::vector<Omission> omissions;
  for (const auto& [channel, mask] : channels_) {
    const bool is_unordered = unordered_channels_.contains(channel.name);
    if (is_unordered)
      omissions.push_back({channel.name, "the order of its lines varies in the interpreter too"});
    const std::vector<Mask::Token> tokens = mask.masked_tokens();
    for (const Mask::Token& token :
         std::span(tokens).first(std::min(tokens.size(), kMostTokensListed))) {
      omissions.push_back({channel.name,
                           fmt::format("\"{}\" {}", token.text.substr(0, kLongestTokenListed),
                                       variants_[token.cause].excuse),
                           is_unordered ? 0 : token.line + 1});
    }
    if (tokens.size() > kMostTokensListed) {
      omissions.push_back(
          {channel.name, fmt::format("{} more tokens vary", tokens.size() - kMostTokensListed)});
    }
  }
  return omissions;
}

// Workers may overtake each other, but the lines of one stay in their order. So two lines may have
// changed places only if a variant has shown that they can.
std::optional<Difference> Noise::overtaking(const Channel& channel, std::string_view other) const {
  std::deque<std::string> texts;
  std::vector<Positions> seen;
  for (const Variant& variant : variants_) {
    const std::vector<Channel> channels =
        channels_of(variant.outcome.value(), steady_destinations_);
    if (const Channel* same = find_channel(channels, channel.name))
      seen.push_back(positions_in(texts.emplace_back(same->text)));
  }
  const Lines lines = support::split(channel.text, '\n');
  const Positions ours = positions_in(channel.text);
  const Positions theirs = positions_in(other);
  for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
    const auto is_reversed = [&](const Positions& positions) {
      const auto first = positions.find(lines[index]);
      const auto second = positions.find(lines[index + 1]);
      return first != positions.end() && second != positions.end() &&
             second->second < first->second;
    };
    if (is_reversed(theirs) && !is_reversed(ours) && std::ranges::none_of(seen, is_reversed)) {
      return Difference{channel.name, index + 1, std::string(lines[index]),
                        std::string(lines[index + 1]),
                        Doubt{Reason::Nondeterministic,
                              "the order of lines varies, and two have changed places that never "
                              "did in the interpreter"}};
    }
  }
  return std::nullopt;
}

std::vector<Difference> Noise::partings(const Outcome& outcome) const {
  std::vector<Difference> found;
  const std::vector<Channel> others = channels_of(outcome, steady_destinations_);
  for (const auto& [channel, mask] : channels_) {
    const Channel* other = find_channel(others, channel.name);
    if (other == nullptr || other->text == channel.text) continue;
    const std::string text = in_own_order(*other);
    const std::optional<Mask::Mismatch> mismatch = mask.compare(text);
    if (!mismatch && unordered_channels_.contains(channel.name)) {
      if (auto parting = overtaking(channel, other->text)) found.push_back(std::move(*parting));
    }
    if (!mismatch) continue;
    const Lines lines = support::split(mask.text(), '\n');
    Difference& parting = found.emplace_back(
        Difference{channel.name, mismatch->line + 1, telling_line(lines, mismatch->line),
                   telling_line(support::split(text, '\n'), mismatch->other_line)});
    if (unordered_channels_.contains(channel.name)) {
      const Lines as_printed = support::split(channel.text, '\n');
      parting.line = std::ranges::find(as_printed, lines[mismatch->line]) - as_printed.begin() + 1;
    }
    if (mismatch->unsteady_by) {
      parting.doubt = variants_[*mismatch->unsteady_by].doubt;
    } else if (reference_.has_children && sorted_lines(channel.text) == sorted_lines(other->text)) {
      // A mode that takes longer to start can lose the same race every time.
      parting.doubt = {Reason::Nondeterministic,
                       "only the order of lines differs, and several processes may write them"};
    }
  }
  std::stable_partition(found.begin(), found.end(),
                        [](const Difference& parting) { return !parting.doubt; });
  return found;
}

std::optional<Difference> Noise::parting(const Outcome& outcome) const {
  const std::vector<Difference> all = partings(outcome);
  return all.empty() || all.front().doubt ? std::nullopt : std::optional(all.front());
}

}  // namespace offtrace::harness
