// Hears of each request and each fatal error, through the hooks that php exports for extensions.
//
// So a fatal error counts whatever the settings do with it, and in a child whose output is dropped.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "harness/php/preload/library.h"

namespace offtrace::harness::php::protocol {
namespace {

// The starts of two of php's structures. They are the same in all versions from 8.1 on.
struct ZendString {
  std::uint64_t count_and_type;
  std::uint64_t hash;
  std::size_t length;
  char text;
};
struct SapiModule {
  std::array<const void*, 4> names_startup_and_shutdown;
  int (*activate)();
};

using ErrorHandler = void (*)(int type, const ZendString* file, std::uint32_t line,
                              const ZendString* message);

// E_ERROR, E_CORE_ERROR, E_COMPILE_ERROR, E_USER_ERROR and E_RECOVERABLE_ERROR. An error that the
// program's own handler takes does not come here.
constexpr int kFatalErrors = 1 | 16 | 64 | 256 | 4096;
constexpr int kParseError = 4;

struct Replaced {
  ErrorHandler on_error;
  int (*activate)();
};

Replaced& replaced() {
  static Replaced only;
  return only;
}

void note_fatal_error(Brief::Report& report, int type, const char* file, std::uint32_t line,
                      const char* message) {
  constexpr std::size_t kLongest = 400;
  std::array<char, kLongest + 32> place{};
  // That of an exception is a part of the message.
  if (std::strncmp(message, "Uncaught ", 9) != 0)
    std::snprintf(place.data(), place.size(), " in %.400s on line %u", file, line);
  std::array<char, 2 * place.size()> text{};
  const std::uint32_t size = std::snprintf(
      text.data(), text.size(), "%s error: %.*s%s\n", (type & kParseError) != 0 ? "Parse" : "Fatal",
      static_cast<int>(std::min(std::strcspn(message, "\n"), kLongest)), message, place.data());
  const std::size_t at = std::atomic_ref(report.fatal_error_bytes).fetch_add(size);
  if (at + size < report.fatal_errors.size())
    std::memcpy(report.fatal_errors.data() + at, text.data(), size);
}

void on_error(int type, const ZendString* file, std::uint32_t line, const ZendString* message) {
  const Process& process = this_process();
  const bool is_fatal = (type & (kFatalErrors | kParseError)) != 0;
  if (is_fatal && process.is_running) {
    note_fatal_error(process.brief->report, type, file != nullptr ? &file->text : "Unknown", line,
                     &message->text);
  }
  // What php says of its settings has no line.
  if (is_fatal || process.is_running || line == 0 || !process.brief->mutes_preloading)
    replaced().on_error(type, file, line, message);
}

void change_setting(const char* entry) {
  constexpr int kAsSystem = 4;
  constexpr int kAtActivation = 4;
  constexpr std::uint64_t kInternedString = 1 | (6 | 1ULL << 6) << 32;  // so php never frees it
  static const auto alter = exported<int(ZendString*, const char*, std::size_t, int, int, int)>(
      "zend_alter_ini_entry_chars_ex");
  const char* value = std::strchr(entry, '=') + 1;
  const std::size_t length = value - 1 - entry;
  // php may keep the name until the request ends.
  auto* name = static_cast<ZendString*>(std::calloc(1, sizeof(ZendString) + length));
  if (name == nullptr || alter == nullptr) _exit(1);
  *name = {.count_and_type = kInternedString, .length = length};
  std::memcpy(reinterpret_cast<char*>(name) + offsetof(ZendString, text), entry, length);
  if (alter(name, value, std::strlen(value), kAsSystem, kAtActivation, 1) != 0) _exit(1);
}

void start_request() {
  Process& process = this_process();
  process.is_running = true;
  process.brief->report.started = true;
  if (process.is_worker) pin_request();
  if (process.server != 0) for_each_entry(process.brief->late_settings, change_setting);
  // Opcache asks for this at once, and the interpreter only when the program does. Without this,
  // their pinned clocks would be a tick apart.
  static const auto request_time = exported<double()>("sapi_get_request_time");
  if (request_time != nullptr) request_time();
}

int on_request() {
  // Preloading ends with a call of this.
  static const auto is_starting_up = exported<bool()>("php_during_module_startup");
  if (is_starting_up == nullptr || !is_starting_up()) start_request();
  return replaced().activate != nullptr ? replaced().activate() : 0;
}

int after_start_up() {
  if (auto* handler = exported<ErrorHandler>("zend_error_cb"))
    replaced().on_error = std::exchange(*handler, on_error);
  if (auto* sapi = exported<SapiModule>("sapi_module"))
    replaced().activate = std::exchange(sapi->activate, on_request);
  return 0;
}

// A child is told to load opcache, which its php.ini may have done. php complains of that, and then
// unloads it. Meanwhile its standard error is set aside here.
int& errors_set_aside() {
  static int descriptor = -1;
  return descriptor;
}

void drop_next_complaint() {
  errors_set_aside() = dup(STDERR_FILENO);
  close(STDERR_FILENO);
}

}  // namespace

void hook_engine() {
  if (auto* callback = exported<int (*)()>("zend_post_startup_cb")) *callback = after_start_up;
}

}  // namespace offtrace::harness::php::protocol

// php would bind each shared extension straight to the C library, and so past every pin. The call
// comes last, since the C library takes its search path from where that returns to.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are reserved
extern "C" void* dlopen(const char* path, int flags) noexcept {
  using namespace offtrace::harness::php::protocol;
  const Process& process = this_process();
  if (process.is_php && !process.is_running && has_restarted() && path != nullptr &&
      std::strstr(path, "opcache") != nullptr) {
    if (void* loaded = CALL_HIDDEN(dlopen, path, RTLD_LAZY | RTLD_NOLOAD)) {
      drop_next_complaint();
      return loaded;
    }
  }
  return CALL_HIDDEN(dlopen, path, process.is_php ? flags & ~RTLD_DEEPBIND : flags);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's is reserved
extern "C" int dlclose(void* library) noexcept {
  using namespace offtrace::harness::php::protocol;
  if (const int errors = std::exchange(errors_set_aside(), -1); errors >= 0) {
    dup2(errors, STDERR_FILENO);
    close(errors);
    std::clearerr(stderr);
  }
  return CALL_HIDDEN(dlclose, library);
}
