// Pins the clocks and chance, so that every run of a program sees the same times and draws.
//
// Time moves by a tick at each reading, and by what the program sleeps.
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>
#include <string_view>

#include "harness/php/standalone/library.h"
#include "support/random.h"

namespace {

using offtrace::harness::php::protocol::Brief;
using offtrace::harness::php::protocol::running_brief;

constexpr std::int64_t kSecond = 1'000'000'000;

// Each adds up in this process alone.
std::int64_t& elapsed() {
  static std::int64_t nanoseconds = 0;
  return nanoseconds;
}

unsigned char draw(const Brief& brief) {
  static std::uint64_t draws = 0;
  return offtrace::support::derive_seed(brief.pins.seed, ++draws) & 0xFF;
}

}  // namespace

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int clock_gettime(clockid_t clock, timespec* now) noexcept {
  Brief* brief = running_brief();
  if (brief == nullptr || brief->pins.epoch == 0) return CALL_HIDDEN(clock_gettime, clock, now);
  ++brief->report.clock_readings;
  const std::int64_t time = brief->pins.epoch + (elapsed() += brief->pins.tick);
  *now = {time / kSecond, time % kSecond};
  return 0;
}

int gettimeofday(timeval* now, void* /*zone*/) noexcept {
  timespec exact{};
  clock_gettime(CLOCK_REALTIME, &exact);
  *now = {exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

std::time_t time(std::time_t* result) noexcept {
  timespec exact{};
  clock_gettime(CLOCK_REALTIME, &exact);
  if (result != nullptr) *result = exact.tv_sec;
  return exact.tv_sec;
}

int nanosleep(const timespec* pause, timespec* rest) {
  elapsed() += pause->tv_sec * kSecond + pause->tv_nsec;
  return CALL_HIDDEN(nanosleep, pause, rest);
}

int usleep(useconds_t pause) {
  elapsed() += pause * std::int64_t{1000};
  return CALL_HIDDEN(usleep, pause);
}

unsigned sleep(unsigned pause) {
  elapsed() += pause * kSecond;
  return CALL_HIDDEN(sleep, pause);
}

// php asks the kernel for random bytes by number.
long syscall(long number, ...) noexcept {
  va_list rest;
  va_start(rest, number);
  std::array<long, 6> with{};
  for (long& argument : with) argument = va_arg(rest, long);
  va_end(rest);
  Brief* brief = number == SYS_getrandom ? running_brief() : nullptr;
  if (brief != nullptr) ++brief->report.random_draws;
  if (brief == nullptr || brief->pins.seed == 0)
    return CALL_HIDDEN(syscall, number, with[0], with[1], with[2], with[3], with[4], with[5]);
  for (unsigned char& byte : std::span(reinterpret_cast<unsigned char*>(with[0]), with[1]))
    byte = draw(*brief);
  return with[1];
}

// The C library has a source of its own for the names of temporary files.
int mkstemp(char* pattern) {
  constexpr std::string_view kBlank = "XXXXXX";
  const Brief* brief = running_brief();
  if (brief == nullptr || brief->pins.seed == 0 || !std::string_view(pattern).ends_with(kBlank))
    return CALL_HIDDEN(mkstemp, pattern);
  while (true) {
    for (char& letter : std::span(pattern, std::strlen(pattern)).last(kBlank.size()))
      letter = static_cast<char>('a' + draw(*brief) % 26);
    const int file = open(pattern, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file >= 0 || errno != EEXIST) return file;
  }
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
