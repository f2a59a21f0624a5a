#include "harness/php/standalone/restraint.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>

namespace offtrace::harness::php::protocol {

void forbid_harmful_calls() {
#if defined(__x86_64__)
  // abort() and raise() use tgkill, which stays.
  constexpr auto kHarmful =
      std::to_array<std::uint32_t>({SYS_kill, SYS_connect, SYS_unlink, SYS_unlinkat, SYS_rename,
                                    SYS_renameat, SYS_renameat2, SYS_rmdir, SYS_truncate});
  std::array<sock_filter, 2 * kHarmful.size() + 2> filter{};
  std::size_t size = 0;
  filter[size++] = {.code = BPF_LD | BPF_W | BPF_ABS, .k = offsetof(seccomp_data, nr)};
  for (const std::uint32_t call : kHarmful) {
    filter[size++] = {.code = BPF_JMP | BPF_JEQ | BPF_K, .jf = 1, .k = call};
    filter[size++] = {.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ERRNO | EPERM};
  }
  filter[size++] = {.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ALLOW};

  const sock_fprog program = {static_cast<std::uint16_t>(size), filter.data()};
  // Without the flag, some kernels slow the process down to guard it against Spectre.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
#endif
}

}  // namespace offtrace::harness::php::protocol
