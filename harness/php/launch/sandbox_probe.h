// Finds out how much containment this machine allows.
#pragma once

#include "harness/php/containment/containment.h"

namespace offtrace::harness::php {

// Each finds out by trying, once, and is empty if it worked.
const std::string& why_no_sandbox();
const std::string& why_no_layers();

// For `doctor`: a name, and what it means for a program.
struct ContainmentReport {
  std::string name;
  std::string meaning;
};
ContainmentReport describe(Containment containment);

}  // namespace offtrace::harness::php
