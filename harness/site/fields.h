// The names and values that a request carries in its query and its form.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/model/web_request.h"

namespace offtrace::harness {

struct Field {
  std::string name;
  std::string value;

  // From "name=value", as a form or a query has it, and back.
  static Field decode(std::string_view pair);
  std::string encoded() const;

  friend bool operator==(const Field&, const Field&) = default;
};
using Fields = std::vector<Field>;

Fields fields_in(std::string_view form);
std::string_view query_of(std::string_view target);
// Whether its body is a form, or can become one.
bool has_form(const WebRequest& request);
Fields fields_of(const WebRequest& request);

}  // namespace offtrace::harness
