// Reads a request list. What could be meant in two ways is refused, with the way to write it.
#pragma once

#include <string_view>
#include <vector>

#include "harness/model/web_request.h"

namespace offtrace::harness {

// It may also be a browser's .har. Throws support::Error, which starts with `name` and the line.
std::vector<WebRequest> parse_requests(std::string_view text, std::string_view name);

}  // namespace offtrace::harness
