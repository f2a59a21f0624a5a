// The web server's side of one FastCGI request.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "harness/model/subject.h"

namespace offtrace::harness::php {

struct Response {
  std::string output;  // with its headers
  std::string errors;
  bool is_whole = false;
};

// The name of one that php cannot be sent for its size, if there is one.
std::optional<std::string> too_long_among(const Environment& variables);

// Both wait for the server to listen, until they are told to stop.
Response ask_server(const std::filesystem::path& socket_file, const Environment& variables,
                    std::string_view body, std::uint64_t max_output, const std::stop_token& stop);
// Returns once the one worker is free, and so has done all its work after the last reply too.
void await_worker(const std::filesystem::path& socket_file, const std::stop_token& stop);

}  // namespace offtrace::harness::php
