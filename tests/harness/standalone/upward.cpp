// A mistake, for a test of the build: code of the harness that calls into triage.
#include "triage/store/lessons_file.h"

int main() {
  return offtrace::triage::id_of_program("a.php").empty() ? 0 : 1;
}
