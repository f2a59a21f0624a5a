// A mistake, for a test of the build: code of the harness that calls into triage.
#include "triage/causes/fingerprint.h"

int main() {
  return offtrace::triage::fingerprint_of("<?php").empty() ? 0 : 1;
}
