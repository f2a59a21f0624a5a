// What the supervisor can do with a system call.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "support/descriptor.h"

namespace offtrace::harness::php {

struct GoThrough {};

// The call is not made, and returns what it would have: a value, or an errno negated.
struct Answer {
  std::int64_t result;
};

// The caller gets this file: as the call's result, or else in the place of one of its descriptors,
// after which the call goes through, unless that is all that it was for.
struct Handover {
  support::Descriptor file;
  bool closes_on_exec = false;
  std::optional<int> in_place_of;
  bool completes_call = false;
};

// It ends the run. The rest says with what the call would have gone through.
struct Refusal {
  std::string wish;                            // "writes /srv/ledger", to follow "the program"
  std::optional<std::filesystem::path> layer;  // on this folder
  bool needs_copy = false;                     // a PrivateCopy, whether or not a layer would do too
  std::optional<std::filesystem::path> copied_first;  // before the program starts
  bool needs_network = false;
  bool needs_company = false;  // see Walls::is_alone
  std::string server;          // for --connect
};

using Decision = std::variant<GoThrough, Answer, Handover, Refusal>;

}  // namespace offtrace::harness::php
