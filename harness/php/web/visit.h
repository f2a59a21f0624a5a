// The client's side of a run of php-cgi or php-fpm: sends the requests, with the events between
// them.
#pragma once

#include <stop_token>
#include <vector>

#include "harness/model/outcome.h"
#include "harness/php/containment/switchboard.h"
#include "harness/php/control_folder.h"
#include "harness/php/web/fastcgi.h"
#include "harness/site/visitor.h"

namespace offtrace::harness::php {

// Each worker listens at a socket of its own, so that it is the same one that takes a request in
// every run.
std::filesystem::path socket_of(unsigned worker, const ControlFolder& control);

// How many scripts each worker is going to run.
std::vector<std::size_t> count_requests(const Subject& subject);

// Why a server cannot be sent the subject's requests, or nothing.
std::string why_not_served(const Subject& subject);

class Visit {
 public:
  // `switchboard` may be null.
  Visit(const Subject& subject, ControlFolder& control, Switchboard* switchboard,
        std::uint64_t max_output);

  // Up to the first request that the server breaks off. Returns whether there was none.
  bool make(const std::stop_token& stop);

  std::string output;
  std::string errors;
  std::vector<Reply> replies;  // one for each request, also if the server never came to it
  std::vector<Doubt> gaps;
  std::vector<Omission> left_out;

 private:
  bool send(const WebRequest& request, std::size_t index, unsigned worker,
            const std::stop_token& stop);
  bool reset(unsigned worker, const std::stop_token& stop);
  void touch(const std::string& name);
  void wait(support::Seconds time, const std::stop_token& stop);

  const Subject& subject_;
  ControlFolder& control_;
  Switchboard* switchboard_;
  std::uint64_t max_output_;
  std::filesystem::path entry_;
  Visitor visitor_;
};

}  // namespace offtrace::harness::php
