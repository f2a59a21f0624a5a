// Runs php-cgi or php-fpm for one subject: starts it on a local socket, sends the requests, stops
// it.
#pragma once

#include "harness/php/web/visit.h"
#include "support/process.h"

namespace offtrace::harness::php {

enum class Sapi : std::uint8_t { Cli, Cgi, Fpm };

// What follows `-n` for a server.
//
// A worker has to end by itself after its last request. A crash as it shuts down would otherwise be
// missed: php-fpm logs none once it is told to stop, and php-cgi is killed before it gets there.
std::vector<std::string> server_arguments(Sapi sapi, const ControlFolder& control,
                                          const Subject& subject, Ini ini);

// The responses are its output, and the death of a worker is its own.
support::ProcessResult serve(Sapi sapi, const support::Command& command, Visit& visit,
                             const support::ProcessLimits& limits);

}  // namespace offtrace::harness::php
