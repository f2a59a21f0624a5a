// Reads the requests that a browser has saved as an HTTP Archive.
#pragma once

#include <string_view>
#include <vector>

#include "harness/model/web_request.h"

namespace offtrace::harness {

// Only those to the host with the most pages, and none for a static file. The cookies and tokens
// that the site gave the browser are left for it to give again. Throws support::Error, which starts
// with `name`.
std::vector<WebRequest> read_har(std::string_view text, std::string_view name);

}  // namespace offtrace::harness
