// The web server's side of one FastCGI request.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>
#include <string>

#include "harness/subject.h"

namespace offtrace::harness::php {

struct Response {
  std::string output;  // with its headers
  std::string errors;
  bool is_whole = false;
};

// Waits for the server to listen, until it is told to stop.
Response ask_server(const std::filesystem::path& socket_file, const Environment& variables,
                    std::string_view body, std::uint64_t max_output, const std::stop_token& stop);

}  // namespace offtrace::harness::php
