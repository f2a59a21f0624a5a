// Gathers a generated program's output, which php would write in a system call for each `echo`.
//
// Only a fork server's child does so, since it has a chance to flush however the run ends.
#include <unistd.h>

#include <utility>

#include "harness/php/preload/library.h"

namespace offtrace::harness::php::protocol {
namespace {

struct Output {
  bool is_gathered;
  std::size_t size;
  std::array<char, 4096> bytes;  // a pipe takes this much in one piece
};

Output& output() {
  static Output only;
  return only;
}

void flush_output() {
  Output& all = output();
  if (all.size > 0) CALL_HIDDEN(write, STDOUT_FILENO, all.bytes.data(), std::exchange(all.size, 0));
}

}  // namespace

void set_gathering(bool is_on) {
  flush_output();
  output().is_gathered = is_on;
}

bool gather(int descriptor, const void* bytes, std::size_t size) {
  Output& all = output();
  if (!all.is_gathered) return false;
  // Another descriptor may lead to the same pipe.
  const bool takes = descriptor == STDOUT_FILENO && size <= all.bytes.size();
  if (!takes || all.size + size > all.bytes.size()) flush_output();
  if (!takes) return false;
  std::memcpy(all.bytes.data() + all.size, bytes, size);
  all.size += size;
  return true;
}

}  // namespace offtrace::harness::php::protocol
