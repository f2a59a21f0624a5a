#include "harness/site/token_jar.h"

#include <algorithm>

#include "harness/model/pattern.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

constexpr std::size_t kMostOffers = 2000;

bool is_named_like_token(std::string_view name) {
  static const Pattern kName("(?i)token|[cx]srf|nonce|sess_?key|sectok|form_(?:key|build_id)");
  return kName.matches(name);
}

// Too long and too mixed to be the name or the number of anything.
bool looks_drawn(std::string_view value) {
  static const Pattern kDrawn(R"(^(?=.*\d)(?=.*[A-Za-z])[\w.+/=-]{16,}$)");
  return kDrawn.matches(value);
}

// A site may call it "csrf-token" in a page, and take it back as "X-CSRFToken".
std::string sort_of_token(std::string_view name) {
  static const Pattern kSort("(?i)(csrf|xsrf|nonce)(?!.*(?:param|header|name))");
  const std::vector<Pattern::Match> sorts = kSort.find_all(name);
  return sorts.empty() ? "" : support::to_lower(sorts.front()[1]);
}

const Field* find_field(const Fields& fields, const std::string& name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Field* find_field(const Offer& offer, const std::string& name) {
  const Field* hidden = find_field(offer.hidden, name);
  return hidden != nullptr ? hidden : find_field(offer.query, name);
}

std::string placeholder_for(std::string_view name) {
  return "{{reply." + std::string(name) + "}}";
}

// Calls `edit` with each text of the request, and with whether that is percent-encoded.
void edit_texts(WebRequest& request, const std::function<void(std::string&, bool)>& edit) {
  edit(request.target, true);
  edit(request.body, has_form(request));
  for (auto& [name, value] : request.headers) edit(value, false);
}

}  // namespace

void TokenJar::take(const WebRequest& request, const Page& page, std::vector<Offer> offers) {
  static const Pattern kBearer("(?i)^(?:(?:access|auth)_?)?token$|^jwt$");
  Fields values = page.named_values();
  for (const Field& each : values) {
    if (request.method == "POST" && request.header("Authorization") == nullptr &&
        kBearer.matches(each.name))
      bearer_ = each.value;
  }
  for (const Offer& offer : offers) {
    // What a link happens to call its parameter hides no value of the page's own.
    values.insert(values.begin(), offer.query.begin(), offer.query.end());
    values.insert(values.end(), offer.hidden.begin(), offer.hidden.end());
  }
  std::map<std::string, int> counts;
  for (const auto& [name, value] : values) {
    latest_[name] = value;
    // A page may have several of one name, each for another script.
    if (is_named_like_token(name)) latest_[name + "." + std::to_string(++counts[name])] = value;
    // A site that speaks of nonces has one for each action, and calls that for its scripts no more.
    const std::string sort = sort_of_token(name);
    if (!sort.empty() && (sort != "nonce" || name == sort)) against_forgery_[sort] = value;
  }
  offers_.insert(offers_.begin(), std::move_iterator(offers.begin()),
                 std::move_iterator(offers.end()));
  offers_.resize(std::min(offers_.size(), kMostOffers));
}

// That with its path and the most of its fields, and of equals the latest. A value says more than a
// name, but a stale token is no reason to prefer the page that it came from.
const Offer* TokenJar::likeliest(const WebRequest& request,
                                 const std::function<bool(const Offer&)>& will_do) const {
  const Fields given = fields_of(request);
  std::pair<bool, int> highest = {false, -1};
  const Offer* best = nullptr;
  for (const Offer& offer : offers_) {
    if (!will_do(offer)) continue;
    std::pair<bool, int> score = {offer.path == request.path(), 0};
    for (const Field& field : given) {
      const Field* same = find_field(offer, field.name);
      score.second += same != nullptr || offer.inputs.contains(field.name) ? 1 : 0;
      score.second += same != nullptr && *same == field && !is_named_like_token(field.name) ? 2 : 0;
    }
    if (score <= highest) continue;
    highest = score;
    best = &offer;
  }
  return best;
}

std::optional<std::string> TokenJar::fresh_value(const WebRequest& request,
                                                 const Field& field) const {
  const bool is_token = is_named_like_token(field.name);
  if (support::contains(field.value, "{{reply.") || (!is_token && !looks_drawn(field.value)))
    return std::nullopt;
  const Offer* offer = likeliest(
      request, [&](const Offer& each) { return find_field(each, field.name) != nullptr; });
  if (offer == nullptr)
    return is_token && latest_.contains(field.name) ? std::optional(latest_.at(field.name))
                                                    : std::nullopt;
  const Field* hidden = find_field(offer->hidden, field.name);
  if (is_token ||
      (hidden != nullptr && offer->path == request.path() && looks_drawn(hidden->value)))
    return find_field(*offer, field.name)->value;
  return std::nullopt;
}

// The other fields keep their very bytes.
std::string TokenJar::refreshed(const WebRequest& request, std::string_view form) const {
  std::vector<std::string> pairs;
  for (const std::string_view pair : support::split(form, '&')) {
    const Field field = Field::decode(pair);
    const std::optional<std::string> fresh = fresh_value(request, field);
    pairs.push_back(fresh ? Field{field.name, *fresh}.encoded() : std::string(pair));
  }
  return support::join(pairs, "&");
}

void TokenJar::refresh_json(std::string& body) const {
  static const Pattern kMember(R"re(("([\w-]++)"\s*:\s*)"(?!\{\{reply\.)[^"\\]*+")re");
  const std::string given = body;
  for (const Pattern::Match& member : kMember.find_all(given)) {
    const std::string name(member[2]);
    if (is_named_like_token(name) && latest_.contains(name))
      body = support::replace_all(body, member[0],
                                  std::string(member[1]) + '"' + latest_.at(name) + '"');
  }
}

void TokenJar::refresh_headers(WebRequest& request) const {
  for (auto& [name, value] : request.headers) {
    if (support::contains(value, "{{reply.")) continue;
    if (const auto fresh = against_forgery_.find(sort_of_token(name));
        fresh != against_forgery_.end())
      value = fresh->second;
    if (value.starts_with("Bearer ") && !bearer_.empty()) value = "Bearer " + bearer_;
  }
}

void TokenJar::add_hidden_fields(WebRequest& request) const {
  const Fields given = fields_of(request);
  const Offer* form = likeliest(request, [&](const Offer& each) {
    const auto has = [&](const Field& field) {
      return each.inputs.contains(field.name) || find_field(each, field.name) != nullptr;
    };
    return each.is_posted && each.path == request.path() &&
           (given.empty() || each.inputs.empty() || std::ranges::any_of(given, has));
  });
  for (const Field& field : form != nullptr ? form->hidden : Fields()) {
    // A guess must not turn a POST into a DELETE.
    if (find_field(given, field.name) == nullptr &&
        (field.name != "_method" || !form->inputs.empty() || given.empty()))
      request.body += (request.body.empty() ? "" : "&") + field.encoded();
  }
}

std::string TokenJar::fill(WebRequest& request) const {
  static const Pattern kPlaceholder(R"(\{\{reply\.([^{}]+)\}\})");
  const WebRequest given = request;
  if (const std::string_view query = query_of(given.target); !query.empty())
    request.target = std::string(given.path()) + "?" + refreshed(given, query);
  if (has_form(given)) {
    request.body = refreshed(given, given.body);
    add_hidden_fields(request);
  } else {
    refresh_json(request.body);
  }
  refresh_headers(request);

  std::string missing;
  edit_texts(request, [&](std::string& text, bool is_encoded) {
    const std::string before = text;
    for (const Pattern::Match& match : kPlaceholder.find_all(before)) {
      const auto found = latest_.find(std::string(match[1]));
      if (found == latest_.end()) missing = match[1];
      if (found == latest_.end()) continue;
      text = support::replace_all(
          text, match[0], is_encoded ? support::percent_encoded(found->second) : found->second);
    }
  });
  return missing;
}

void TokenJar::abstract(WebRequest& request) const {
  constexpr std::size_t kShortestToken = 8;
  for (const auto& entry : latest_) {
    const std::string& value = entry.second;
    if (!is_named_like_token(entry.first) || value.size() < kShortestToken) continue;
    edit_texts(request, [&](std::string& text, bool is_encoded) {
      text = support::replace_all(text, is_encoded ? support::percent_encoded(value) : value,
                                  placeholder_for(entry.first));
    });
  }
}

}  // namespace offtrace::harness
