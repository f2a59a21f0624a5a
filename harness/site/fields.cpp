#include "harness/site/fields.h"

#include "support/text.h"

namespace offtrace::harness {

Field Field::decode(std::string_view pair) {
  const auto decoded = [](std::string_view text) {
    return support::percent_decoded(support::replace_all(text, "+", " "));
  };
  const std::size_t equals = pair.find('=');
  return {decoded(pair.substr(0, equals)),
          equals == std::string_view::npos ? "" : decoded(pair.substr(equals + 1))};
}

std::string Field::encoded() const {
  return support::percent_encoded(name) + "=" + support::percent_encoded(value);
}

Fields fields_in(std::string_view form) {
  Fields fields;
  for (const std::string_view pair : support::split(form, '&')) {
    if (!pair.empty()) fields.push_back(Field::decode(pair));
  }
  return fields;
}

std::string_view query_of(std::string_view target) {
  const std::size_t mark = target.find('?');
  return mark == std::string_view::npos ? "" : target.substr(mark + 1);
}

bool has_form(const WebRequest& request) {
  const std::string* type = request.header("Content-Type");
  return request.method != "GET" && request.method != "HEAD" &&
         (type == nullptr ||
          support::to_lower(*type).starts_with("application/x-www-form-urlencoded"));
}

Fields fields_of(const WebRequest& request) {
  return fields_in(std::string(query_of(request.target)) + "&" +
                   (has_form(request) ? request.body : ""));
}

}  // namespace offtrace::harness
