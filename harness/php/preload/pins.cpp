// Pins the clocks, chance and the process id, so that every run of a program sees the same ones.
//
// Time moves by a tick at each reading, and by what the program sleeps or waits out. Processor time
// and the times of written files follow it. Each process has a clock and draws of its own, so that
// it does not matter which of them the kernel runs first.
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>
#include <string_view>
#include <utility>

#include "harness/php/preload/library.h"
#include "support/random.h"

namespace offtrace::harness::php::protocol {
namespace {

decltype(&clock_gettime)& hidden_clock() {
  static decltype(&clock_gettime) function = nullptr;
  return function;
}

[[gnu::constructor]] void find_hidden_clock() {
  hidden_clock() = reinterpret_cast<decltype(&clock_gettime)>(dlsym(RTLD_NEXT, "clock_gettime"));
}

// ASan's allocator reads the clock, also from inside dlsym(), which must then not be called again.
// So until the library has been initialised, every clock tells the time of day.
int read_real_clock(clockid_t clock, timespec* time) {
  if (hidden_clock() != nullptr) return hidden_clock()(clock, time);
  return timespec_get(time, TIME_UTC) == TIME_UTC ? 0 : -1;
}

constexpr std::int64_t kSecond = 1'000'000'000;

Brief* with_pinned_clock() {
  Brief* brief = running_brief();
  return brief != nullptr && brief->pins.epoch != 0 ? brief : nullptr;
}

std::int64_t nanoseconds_in(const timespec& time) {
  return time.tv_sec * kSecond + time.tv_nsec;
}

std::int64_t real_time(clockid_t clock) {
  timespec now{};
  read_real_clock(clock, &now);
  return nanoseconds_in(now);
}

// When the pinned clock came to each new second. That turns the real time of a write into the
// pinned one, with no need to watch the writes.
struct Seconds {
  struct Start {
    std::int64_t real;
    std::int64_t pinned;
  };
  std::array<Start, 4096> starts;
  std::size_t count;
};

Seconds& seconds() {
  static Seconds only;
  return only;
}

bool is_asked_by_program() {
  static const auto is_executing = exported<bool()>("zend_is_executing");
  return is_executing != nullptr && gettid() == CALL_HIDDEN(getpid) && is_executing();
}

// Returns the new time.
std::int64_t advance(Brief& brief, std::int64_t step) {
  const std::int64_t before = brief.pins.epoch + this_process().elapsed;
  this_process().elapsed += step;
  // php-fpm reads the clock between requests too, while offtrace looks at this.
  if (this_process().is_worker && is_asked_by_program())
    brief.clock_after_request = this_process().elapsed;
  std::atomic_ref(brief.report.clock_moved) += step;
  const std::int64_t second = (before + step) / kSecond;
  if (second != before / kSecond) {
    const std::int64_t now = real_time(CLOCK_REALTIME);
    Seconds& all = seconds();
    all.count = std::min(all.count + 1, all.starts.size());
    all.starts[all.count - 1] = {now, second};
    // The kernel stamps files by a clock that lags. What is written from here on has to be later.
    const timespec moment = {0, 200'000};
    while (real_time(CLOCK_REALTIME_COARSE) <= now) CALL_HIDDEN(nanosleep, &moment, nullptr);
  }
  return before + step;
}

void note_wait(std::int64_t nanoseconds) {
  Brief* brief = with_pinned_clock();
  if (brief != nullptr && brief->pins.tick != 0) advance(*brief, nanoseconds);
}

std::int64_t real_time_since_last_call() {
  static std::int64_t last = 0;
  const std::int64_t now = real_time(CLOCK_MONOTONIC);
  const std::int64_t before = std::exchange(last, now);
  return before == 0 ? 0 : now - before;
}

std::int64_t read_clock(Brief& brief) {
  ++std::atomic_ref(brief.report.clock_readings);
  return advance(brief, brief.pins.tick != 0 ? brief.pins.tick : real_time_since_last_call());
}

unsigned char draw(const Brief& brief, bool is_for_openssl = false) {
  Process& process = this_process();
  const std::uint64_t number = is_for_openssl ? ~++process.draws_of_openssl : ++process.draws;
  return support::derive_seed(brief.pins.seed + process.lineage, number) & 0xFF;
}

pid_t real_id(pid_t process) {
  return process == kPinnedProcessId ? CALL_HIDDEN(getpid) : process;
}

}  // namespace

void pin_request() {
  Process& process = this_process();
  Brief& brief = *process.brief;
  process.lineage = support::scramble(brief.request_number);
  process.children = process.draws = process.draws_of_openssl = 0;
  real_time_since_last_call();
  if (with_pinned_clock() != nullptr) advance(brief, brief.request_clock - process.elapsed);
}

bool draw_bytes(void* bytes, std::size_t size, bool is_for_openssl) {
  const Brief* brief = running_brief();
  if (brief == nullptr || brief->pins.seed == 0) return false;
  for (unsigned char& byte : std::span(static_cast<unsigned char*>(bytes), size))
    byte = draw(*brief, is_for_openssl);
  return true;
}

void pin_file_time(timespec& time) {
  const Brief* brief = with_pinned_clock();
  // A whole second is one that the program has set with touch().
  if (brief == nullptr || time.tv_sec < brief->written_since || time.tv_nsec == 0) return;
  const std::span starts(seconds().starts.data(), seconds().count);
  const auto later =
      std::ranges::lower_bound(starts, nanoseconds_in(time), {}, &Seconds::Start::real);
  time = {later == starts.begin() ? brief->pins.epoch / kSecond : std::prev(later)->pinned, 0};
}

}  // namespace offtrace::harness::php::protocol

using namespace offtrace::harness::php::protocol;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int clock_gettime(clockid_t clock, timespec* now) noexcept {
  Brief* brief = with_pinned_clock();
  if (brief == nullptr) return read_real_clock(clock, now);
  const std::int64_t time = read_clock(*brief);
  *now = {time / kSecond, time % kSecond};
  return 0;
}

int gettimeofday(timeval* now, void* /*zone*/) noexcept {
  timespec exact{};
  clock_gettime(CLOCK_REALTIME, &exact);
  *now = {exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

// php asks this for its own caches, and less often with opcache, so it does not move the clock. The
// program's time() is another call.
std::time_t time(std::time_t* result) noexcept {
  const Brief* brief = with_pinned_clock();
  const std::time_t now =
      (brief != nullptr ? brief->pins.epoch + this_process().elapsed : real_time(CLOCK_REALTIME)) /
      kSecond;
  if (result != nullptr) *result = now;
  return now;
}

int getrusage(int who, rusage* usage) noexcept {
  Brief* brief = with_pinned_clock();
  if (brief == nullptr) return CALL_HIDDEN(getrusage, who, usage);
  const std::int64_t used = read_clock(*brief) - brief->pins.epoch;
  *usage = {.ru_utime = {used / kSecond, used % kSecond / 1000}};
  usage->ru_maxrss = 32 << 10;
  return 0;
}

std::clock_t times(tms* used) noexcept {
  Brief* brief = with_pinned_clock();
  if (brief == nullptr) return CALL_HIDDEN(times, used);
  *used = {.tms_utime = (read_clock(*brief) - brief->pins.epoch) / (kSecond / 100)};
  return brief->written_since + used->tms_utime;
}

int getloadavg(double* loads, int count) noexcept {
  if (with_pinned_clock() == nullptr) return CALL_HIDDEN(getloadavg, loads, count);
  std::fill_n(loads, count, 0.25);
  return count;
}

int nanosleep(const timespec* pause, timespec* rest) {
  note_wait(nanoseconds_in(*pause));
  return CALL_HIDDEN(nanosleep, pause, rest);
}

int usleep(useconds_t pause) {
  note_wait(pause * std::int64_t{1000});
  return CALL_HIDDEN(usleep, pause);
}

unsigned sleep(unsigned pause) {
  note_wait(pause * kSecond);
  return CALL_HIDDEN(sleep, pause);
}

// An event loop waits for its timers in these two.
int poll(pollfd* watched, nfds_t count, int milliseconds) {
  const int ready = CALL_HIDDEN(poll, watched, count, milliseconds);
  if (ready == 0) note_wait(milliseconds * (kSecond / 1000));
  return ready;
}

int select(int count, fd_set* readers, fd_set* writers, fd_set* others, timeval* limit) {
  const std::int64_t wait = limit != nullptr ? limit->tv_sec * kSecond + limit->tv_usec * 1000 : 0;
  const int ready = CALL_HIDDEN(select, count, readers, writers, others, limit);
  if (ready == 0) note_wait(wait);
  return ready;
}

pid_t getpid() noexcept {
  const Brief* brief = running_brief();
  if (brief == nullptr) return CALL_HIDDEN(getpid);
  // php compares its id with its thread's, and with the one that its heap was made under. It does
  // both outside the program.
  if (is_asked_by_program()) return brief->is_alone ? kPinnedProcessId : CALL_HIDDEN(getpid);
  // php makes another request only in the process that it started as.
  return brief->repeats && this_process().server != 0 ? this_process().server : CALL_HIDDEN(getpid);
}

int kill(pid_t process, int signal) noexcept {
  return CALL_HIDDEN(kill, real_id(process), signal);
}

pid_t getpgid(pid_t process) noexcept {
  return CALL_HIDDEN(getpgid, real_id(process));
}

pid_t getsid(pid_t process) noexcept {
  return CALL_HIDDEN(getsid, real_id(process));
}

// php asks the kernel for random bytes by number.
long syscall(long number, ...) noexcept {
  va_list rest;
  va_start(rest, number);
  std::array<long, 6> with{};
  for (long& argument : with) argument = va_arg(rest, long);
  va_end(rest);
  if (number == SYS_getrandom && draw_bytes(reinterpret_cast<void*>(with[0]), with[1]))
    return with[1];
  return CALL_HIDDEN(syscall, number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

// libsodium asks here.
ssize_t getrandom(void* bytes, std::size_t size, unsigned flags) {
  return syscall(SYS_getrandom, bytes, size, flags);
}

// OpenSSL mixes addresses into what it gets from the kernel, so it is pinned at its own door.
int RAND_bytes(unsigned char* bytes, int size) {
  if (draw_bytes(bytes, size, /*is_for_openssl=*/true)) return 1;
  // It is out of reach in a program that has loaded OpenSSL for one module alone.
  static const auto hidden =
      reinterpret_cast<decltype(&RAND_bytes)>(dlsym(RTLD_NEXT, "RAND_bytes"));
  return hidden != nullptr ? hidden(bytes, size)
                           : static_cast<int>(getrandom(bytes, size, 0) == size);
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

int mkstemp64(char* pattern) {
  return mkstemp(pattern);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
