// Sets the library up in a process, and starts a run: when php has started up, the Brief takes
// effect.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/php/preload/library.h"

namespace offtrace::harness::php::protocol {
namespace {

bool restrain(const Brief& brief) {
  // After this no file can be opened for writing.
  if (brief.has_prelude)
    this_process().notes =
        open(in_control_folder(kNotesFile).data(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  static std::array<sock_filter, BPF_MAXINSNS> filter;
  const int file = open(in_control_folder(kFilterFile).data(), O_RDONLY | O_CLOEXEC);
  const ssize_t size = read(file, filter.data(), sizeof filter);
  close(file);
  const sock_fprog program = {static_cast<std::uint16_t>(size / sizeof filter[0]), filter.data()};
  return size > 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

void prepare_run(char* argument, Brief& brief) {
  catch_crashes();
  const bool has_ubsan = dlsym(RTLD_DEFAULT, "__ubsan_handle_add_overflow") != nullptr;
  if (std::getenv(kServeVariable) != nullptr) serve(brief);
  // php goes on to use this very string for __FILE__ and $argv[0]. offtrace has left room in it.
  if (argument != nullptr && std::strcmp(argument, brief.argument.data()) == 0)
    std::memcpy(argument, brief.name.data(), std::strlen(brief.name.data()) + 1);
  for_each_entry(brief.environment, [](const char* entry) {
    if (std::strchr(entry, '=') == nullptr) {
      unsetenv(entry);
    } else {
      putenv(strdup(entry));
    }
  });
  if (!set_breakpoints(brief)) _exit(1);
  if (brief.counts_blocks) count_blocks();
  if (brief.restrains && !restrain(brief)) _exit(1);
  brief.report.has_ubsan = has_ubsan;
}

Brief* map_brief() {
  const int file = open(in_control_folder(kBriefFile).data(), O_RDWR | O_CLOEXEC);
  void* shared = mmap(nullptr, sizeof(Brief), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return shared == MAP_FAILED ? nullptr : static_cast<Brief*>(shared);
}

// Whether this is offtrace's own php, and has yet to open its script.
bool& awaits_script() {
  static bool awaits = false;
  return awaits;
}

void set_up_first_php(Brief& brief) {
  brief.awaits_php = false;
  // A process of its own can show its start-up too, unless opcache.so has yet to be loaded.
  if (std::getenv(kServeVariable) == nullptr) set_breakpoints(brief);
  if (brief.starts_at_once) prepare_run(nullptr, brief);
  this_process().is_worker = brief.starts_at_once;
  awaits_script() = !brief.starts_at_once;
}

bool& is_child_php() {
  static bool is = false;
  return is;
}

void set_up(char** arguments) {
  const char* control = std::getenv(kControlVariable);
  if (control == nullptr) return;
  Process& process = this_process();
  std::snprintf(process.control.data(), process.control.size(), "%s", control);
  process.is_php = dlsym(RTLD_DEFAULT, "zend_execute") != nullptr;
  const bool is_child = join_parent();
  if (!is_child && !process.is_php) return;  // the user's wrapper gets the library too
  process.brief = map_brief();
  if (process.brief == nullptr) _exit(1);
  process.is_running = !process.is_php;
  if (!process.is_php) return;

  ++std::atomic_ref(process.brief->report.php_loads);
  hook_engine();
  if (!is_child) return set_up_first_php(*process.brief);
  put_child_in_mode(arguments);
  is_child_php() = true;
  hide_from_program();
  catch_crashes();
}

using Main = int (*)(int count, char** arguments, char** environment);

Main& programs_main() {
  static Main only = nullptr;
  return only;
}

// musl gives a constructor no arguments, and an exit handler no status.
int around_main(int count, char** arguments, char** /*environment*/) {
  set_up(arguments);
  std::exit(programs_main()(count, arguments, environ));
}

}  // namespace

Process& this_process() {
  static Process only;
  return only;
}

Brief* running_brief() {
  const Process& process = this_process();
  return process.is_php && process.is_running ? process.brief : nullptr;
}

PathText in_control_folder(const char* name) {
  PathText path{};
  std::snprintf(path.data(), path.size(), "%.4000s/%s", this_process().control.data(), name);
  return path;
}

void start_if_script(const char* path) {
  if (!awaits_script() || path == nullptr) return;
  Brief& brief = *this_process().brief;
  // A thread-safe php opens the script by its absolute path.
  if (std::strcmp(path, brief.argument.data()) != 0 && std::strcmp(path, brief.path.data()) != 0)
    return;
  awaits_script() = false;
  prepare_run(const_cast<char*>(path), brief);
  brief.report.started = true;
  this_process().is_running = true;
}

}  // namespace offtrace::harness::php::protocol

using namespace offtrace::harness::php::protocol;

extern "C" {

int __libc_start_main(Main main, int count, char** arguments, void* constructors, void* destructors,
                      void* loaders_destructors, void* stack) {
  programs_main() = main;
  return CALL_HIDDEN(__libc_start_main, around_main, count, arguments, constructors, destructors,
                     loaders_destructors, stack);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's is reserved
void exit(int status) noexcept {
  if (is_child_php()) {
    Brief::Report& report = this_process().brief->report;
    (status == 0 ? report.has_child_succeeded : report.has_child_failed) = true;
  }
  report_leaks();
  exit_served_run(status);
  CALL_HIDDEN(exit, status);
  __builtin_unreachable();
}
}
