#include "harness/site/page.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>

#include "harness/model/pattern.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using nlohmann::json;

struct Tag {
  std::string name;
  std::map<std::string, std::string> attributes;
};

// Templates escape only these.
std::string unescaped(std::string_view html) {
  static const Pattern kEntity(R"(&(?:(amp|quot|apos|lt|gt)|#0*(\d{2})|#x0*([2-7][[:xdigit:]]));)");
  static const std::map<std::string_view, char> kNamed = {
      {"amp", '&'}, {"quot", '"'}, {"apos", '\''}, {"lt", '<'}, {"gt", '>'}};
  std::string text;
  const char* next = html.data();
  for (const Pattern::Match& entity : kEntity.find_all(html)) {
    text.append(next, entity[0].data());
    text += !entity[1].empty() ? kNamed.at(entity[1])
            : !entity[2].empty()
                ? static_cast<char>(std::stoi(std::string(entity[2])))
                : static_cast<char>(std::stoi(std::string(entity[3]), nullptr, 16));
    next = entity[0].data() + entity[0].size();
  }
  return text.append(next, html.data() + html.size());
}

std::vector<Tag> tags_in(std::string_view html, const Pattern& opening) {
  static const Pattern kAttribute(R"re(([\w:-]++)\s*=\s*(?|"([^"]*+)"|'([^']*+)'|([^\s>]++)))re");
  std::vector<Tag> tags;
  for (const Pattern::Match& match : opening.find_all(html)) {
    Tag& tag = tags.emplace_back(Tag{support::to_lower(match[1])});
    for (const Pattern::Match& attribute : kAttribute.find_all(match[2]))
      tag.attributes.emplace(support::to_lower(attribute[1]), unescaped(attribute[2]));
  }
  return tags;
}

Pattern pattern_for_tags(const std::string& names) {
  return Pattern("(?i)<(" + names + R"re()(?=[\s>])((?:"[^"]*+"|'[^']*+'|[^'">]++)*+)>)re");
}

// A run has one site, so the host is passed over.
Offer offer_for(std::string_view address, std::string_view from) {
  static const Pattern kParts(R"(^(?:(?:\w+:)?//[^/?#]*)?([^?#]*)(?:\?([^#]*))?)");
  Offer offer = {std::string(from)};
  for (const Pattern::Match& parts : kParts.find_all(address)) {
    if (!parts[1].empty())
      offer.path = (std::filesystem::path(from).remove_filename() / parts[1]).lexically_normal();
    offer.query = fields_in(parts[2]);
  }
  return offer;
}

void add_input(Tag& tag, Offer& form) {
  const std::string type = support::to_lower(tag.attributes["type"]);
  const std::string& name = tag.attributes["name"];
  if (name.empty()) return;
  if (type == "hidden") return form.hidden.push_back({name, tag.attributes["value"]});
  form.inputs.insert(name);
  if (type == "password") form.passwords.insert(name);
}

// The outermost come last, and so count.
void add_members(const json& whole, Fields& values) {
  std::vector<const json*> levels = {&whole};
  Fields members;
  for (std::size_t next = 0; next < levels.size(); ++next) {
    for (const auto& [name, value] : levels[next]->items()) {
      if (value.is_structured()) levels.push_back(&value);
      if (value.is_string() || value.is_number())
        members.push_back({name, value.is_string() ? value.get<std::string>() : value.dump()});
    }
  }
  values.insert(values.end(), members.rbegin(), members.rend());
}

}  // namespace

std::vector<Offer> Page::offers(std::string_view path) const {
  static const Pattern kOpening = pattern_for_tags("/?form|input|textarea|select|button|a");
  std::vector<Offer> all;
  // A script may send the inputs that belong to no form anywhere.
  Offer loose;
  std::optional<std::size_t> form;
  for (Tag& tag : tags_in(body, kOpening)) {
    if (tag.name == "a") {
      if (support::contains(tag.attributes["href"], "?"))
        all.push_back(offer_for(tag.attributes["href"], path));
    } else if (tag.name == "form") {
      form = all.size();
      all.push_back(offer_for(tag.attributes["action"], path));
      all.back().is_posted = support::to_lower(tag.attributes["method"]) != "get";
    } else if (tag.name == "/form") {
      form.reset();
    } else {
      add_input(tag, form ? all[*form] : loose);
    }
  }
  if (!loose.hidden.empty()) all.push_back(std::move(loose));
  if (!header("location").empty()) all.push_back(offer_for(header("location"), path));
  return all;
}

Fields Page::named_values() const {
  static const Pattern kMeta = pattern_for_tags("meta");
  static const Pattern kMember(R"re("([\w-]++)"\s*:\s*(?|"((?:[^"\\]++|\\/)*+)"|(-?\d++)))re");
  static const Pattern kAssigned(
      R"re((?i)\b(\w*(?:token|nonce|[cx]srf)\w*)\s*=\s*(["'])([\w+/=.-]{8,})\2)re");
  Fields values;
  for (const auto& [name, value] : headers) {
    values.push_back(name == "set-cookie" ? Field::decode(value.substr(0, value.find(';')))
                                          : Field{name, value});
  }
  if (const json whole = json::parse(body, nullptr, /*allow_exceptions=*/false);
      whole.is_structured()) {
    add_members(whole, values);
    return values;
  }
  for (const Pattern::Match& variable : kAssigned.find_all(body))
    values.push_back({std::string(variable[1]), std::string(variable[3])});
  for (Tag& tag : tags_in(body, kMeta))
    values.push_back({tag.attributes["name"], tag.attributes["content"]});
  for (const Pattern::Match& member : kMember.find_all(body))
    values.push_back({std::string(member[1]), support::replace_all(member[2], "\\/", "/")});
  return values;
}

std::set<std::string> Page::words() const {
  static const Pattern kWord(R"((?is)<(script|style)\b.*?</\1>|<[^>]*+>|([a-z\x80-\xFF]{3,}+))");
  std::set<std::string> all;
  for (const Pattern::Match& match : kWord.find_all(body)) all.emplace(match[2]);
  all.erase("");
  return all;
}

std::string_view Page::header(std::string_view name) const {
  for (const auto& [own_name, value] : headers) {
    if (own_name == name) return value;
  }
  return {};
}

}  // namespace offtrace::harness
