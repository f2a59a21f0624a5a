// A small program that shows a cause.
#pragma once

#include <string>

#include "reducers/reproducer.h"
#include "triage/causes/signature.h"

namespace offtrace::triage {

struct Witness {
  std::string id;  // what a lesson calls it; a finding has that of its first witness
  reducers::Reproducer reproducer;
  Signature signature;
  std::string setup;       // see setup_id(): where the signature was taken, or empty
  bool is_absent = false;  // the target at hand gets it right, so no hit there has its cause
};

}  // namespace offtrace::triage
