// What offtrace and its library inside php say to each other.
//
// They share a control folder, and in it a Brief that both have mapped. A fork server first sends
// its process id. Then, for each run, offtrace fills in the Brief and sends one byte, and gets the
// id of the child that took it and then the child's ending. Ids and endings are ints.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace offtrace::harness::php::protocol {

inline constexpr int kChannel = 250;
inline constexpr char kRun = '!';
inline constexpr char kRetire =
    '.';  // the child that waits ends, with no answer, and another comes

// Environment variables: the path of the control folder, and whether php is to become a server.
inline constexpr const char* kControlVariable = "OFFTRACE_CONTROL";
inline constexpr const char* kServeVariable = "OFFTRACE_SERVE";

// Files in the control folder.
inline constexpr const char* kBriefFile = "brief";
inline constexpr const char* kStandInFile = "script";
// Has the stand-ins for other files than the script, each named by the stable_hash() of its path.
inline constexpr const char* kStandInFolder = "stand-ins";
inline constexpr const char* kFilterFile = "filter";  // a seccomp program
// A link to the library, by which the program's own children load it.
inline constexpr const char* kLibraryFile = "library.so";
// What Subject::prelude notes, and what the run sent to sockets, as a series of SentRecord.
inline constexpr const char* kNotesFile = "tools/notes";
inline constexpr const char* kSentFile = "tools/sent";

inline constexpr const char* kOwnFolder = "run";     // a run may write here,
inline constexpr const char* kToolFolder = "tools";  // and opcache and a wrapper here

// What stands in for the clocks and for chance.
struct Pins {
  std::int64_t epoch = 0;  // in nanoseconds: the Unix time at the start, or 0 for the real clocks
  std::int64_t tick = 0;   // what each reading adds, or 0 for the time that has really passed
  std::uint64_t seed = 0;  // 0 for real chance
};

// What a run of one process takes for its id. No real one is this large.
inline constexpr int kPinnedProcessId = 4'200'042;

// The filter lets a lock through if fcntl() gets this as a fourth argument. The library gives it
// for opcache's own file, which is locked several times in each run.
inline constexpr std::uint64_t kLockIsPrivate = 0x0FF77ACE;

// The socket's address follows it, and then the bytes.
struct SentRecord {
  std::uint32_t address_size;
  std::uint32_t size;
};

// Each table of breakpoints is an array of Patch in order of address, in the control folder. There
// are too many for a Brief.
enum class Breakpoints : std::uint8_t { None, OnBranches, OnBlocks };
constexpr const char* file_of(Breakpoints table) {
  return table == Breakpoints::OnBlocks ? "blocks" : "branches";
}

// An address in php's code, as its ELF file has it. This bit says that the file is opcache.so.
using Address = std::uint32_t;
inline constexpr Address kInExtension = 1U << 30;

// One byte of php's code to replace, in the child alone. A breakpoint is set unless its table says
// that it has been reached. When it is, the child takes it out, and notes that in the table.
struct Patch {
  Address address;
  std::uint8_t byte;
  std::uint8_t replaced = 0;
  std::uint16_t reached = 0;  // 1 for the first breakpoint that was, and so on
};
inline constexpr std::size_t kMostPatches = 4096;  // in a Brief

using PathText = std::array<char, 4096>;

// The files that have been touched between a web server's requests, by their inodes. Each seems so
// many seconds younger to php, and nothing is written.
struct Touches {
  struct Entry {
    std::uint32_t inode;  // its low half, since an overlay may use the other
    std::uint32_t seconds;
  };
  static constexpr std::size_t kMost = 12'000;
  std::uint32_t count;
  std::array<Entry, 1 << 14> entries;

  // That of the file, or else the free one that it would get.
  Entry& find(std::uint32_t inode) {
    std::size_t at = inode * std::uint64_t{0x9E3779B1} >> 8;
    while (entries[at %= entries.size()].seconds != 0 && entries[at].inode != inode) ++at;
    return entries[at];
  }
};

// One run. It takes effect when php opens its script, which is after start-up.
struct Brief {
  // The script: as php's command line has it, as the program is to see it, and its absolute path.
  // The first two differ for a server, which runs one script after another.
  PathText argument;
  PathText name;
  PathText path;
  bool stands_in;  // the text at `path` is to be that of kStandInFile
  bool has_more_stand_ins;
  bool starts_at_once;  // for a web server, which opens its scripts otherwise

  // Each of "NAME=value", or "NAME" to remove one, ends with a zero, and so does the list.
  std::array<char, 1 << 16> environment;

  // Each "name=value" is set as a request starts, as a web server's own settings are.
  std::array<char, 1 << 9> late_settings;

  // For the program's children. Each php among them gets these arguments before and after its own
  // options, so the second list overrules those. Both are written as the environment is.
  bool follows_children;
  std::array<char, 1 << 14> child_defaults;
  std::array<char, 1 << 14> child_overrides;
  // A child that is the first of these binaries, the `php` of the user's PATH, becomes the second.
  PathText usual_php;
  PathText tested_php;

  // Each "name=address" is a host that the program finds without a name server.
  std::array<char, 1 << 12> hosts;

  // A web server's next request. Whichever worker takes it goes on with this clock, and draws by
  // this number.
  std::uint64_t request_number;
  std::int64_t request_clock;        // in nanoseconds since the epoch
  std::int64_t clock_after_request;  // as the program last saw it
  Touches touches;

  Pins pins;
  std::int64_t written_since;  // in seconds. A file that was changed later has a pinned time.
  // The run is taken to be one process, and its id is pinned. The supervisor stops it at the first
  // execve(), so the library makes one that fails as soon as the program needs a real id.
  bool is_alone;
  std::uint64_t input_inode;  // or 0, if nobody asks whether the input is read
  // Drop the warnings that preloading gives, which a reference without opcache cannot have.
  bool mutes_preloading;
  bool restrains;  // load kFilterFile
  bool has_private_copy;
  bool has_prelude;
  bool counts_blocks;  // of php's heap, and reports those that are never freed
  Breakpoints breakpoints;
  // Rises when the table on blocks gains one. Until then a child that has set them is spared that.
  std::uint32_t table_version;
  bool has_hit_breakpoint;  // until offtrace has looked at that table

  // For a server's child.
  std::uint16_t milliseconds;  // unless 0, it ends by SIGVTALRM after this much processor time
  bool long_log;               // buffer standard error, and so lose its end if the run is killed
  bool gathers_output;         // and the same for standard output
  bool rewinds;                // then serve the next run too, if it can
  bool repeats;                // it makes several requests
  std::uint16_t patch_count;
  std::array<Patch, kMostPatches> patches;  // in order of address

  // Whether the run is an experiment.
  bool is_patched() const { return breakpoints == Breakpoints::OnBranches || patch_count > 0; }

  // So far only the user's wrapper has run. The library clears this as php is loaded.
  std::atomic<bool> awaits_php;

  // Written by the library, in every process of the run.
  struct Report {
    bool started;
    bool has_ubsan;
    bool has_read_input;  // to its end
    bool has_sent;        // and so has made kSentFile
    std::uint64_t clock_readings;
    std::int64_t clock_moved;  // in nanoseconds
    std::uint32_t children;    // that were forked or spawned
    std::uint32_t php_loads;   // the times that a php binary was executed, and had the library
    bool has_child_succeeded;  // a child php has exited with 0
    bool has_child_failed;
    // A line for each, for as long as there is room.
    std::uint32_t fatal_error_bytes;
    PathText fatal_errors;
    int crash_signal;
    // Of a crash. Each line has an address, its file and the symbol there, between tabs,
    // or else says why it is in no file.
    PathText backtrace;
    std::array<char, 256> crashed_in;  // the function of the program
    std::uint32_t crashed_at_line;
  } report;
};

// A wait status travels inverted, and so negative, which tells it from a process id.
constexpr int ending_from(int wait_status) {
  return ~wait_status;
}
constexpr int wait_status_of(int ending) {
  return ~ending;
}
constexpr bool is_ending(int message) {
  return message < 0;
}

}  // namespace offtrace::harness::php::protocol
