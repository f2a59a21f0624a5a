// Lets one child of the fork server make run after run, by putting back what each has changed.
//
// A fork, the page faults that follow it and the teardown cost ten times as much as a short run.
// So the server keeps an image of its memory. A child asks the kernel which pages have become its
// own, and copies those back from the image. They stay its own, so later runs take no faults.
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "harness/php/preload/library.h"
#include "harness/php/preload/mappings.h"
#include "harness/php/preload/numbers.h"

// musl has none of these, so there each run is a new fork.
#pragma weak mallopt
#pragma weak getcontext
#pragma weak makecontext
#pragma weak setcontext

namespace offtrace::harness::php::protocol {
namespace {

// To copy more pages than this back takes as long as a fork.
constexpr std::size_t kMostPages = 3000;
// A child whose mappings have changed cannot go back, so the heap and the stack get room to grow.
constexpr std::size_t kSpareRoom = 4U << 20;
// The descriptors that rewinding needs lie from here on, out of the program's way.
constexpr int kOwnDescriptors = 200;

// The bits of an entry of /proc/self/pagemap.
constexpr std::uint64_t kPresent = 1ULL << 63;
constexpr std::uint64_t kSwapped = 1ULL << 62;
constexpr std::uint64_t kOfFile = 1ULL << 61;
constexpr std::uint64_t kExclusive = 1ULL << 56;

struct Region {
  Mapping mapping;
  char* image;
};

struct Page {
  char* place;
  char* image;
};

// It lies in a mapping of its own, which is the only one that is not put back.
struct Rewinder {
  std::array<Region, 1024> all_regions;
  std::span<Region> regions;
  std::array<Page, kMostPages> all_pages;
  std::size_t page_count;
  std::span<char> image;  // of all the regions
  std::array<Edit, kMostPatches> all_edits;
  std::span<Edit> edits;

  bool has_checkpoint;
  bool has_gone_back;
  ucontext_t checkpoint;
  ucontext_t aside;
  std::array<char, 1 << 16> stack_aside;

  int page_map;
  int sizes;
  int folder;
  std::array<int, 3> streams;
  int first_free_descriptor;
  mode_t mode_mask;
  long mapped_pages;
  std::size_t listed_bytes;
  long faults;
  std::array<std::uint64_t, 8192> entries;
};

Rewinder*& rewinder() {
  static Rewinder* only = nullptr;
  return only;
}

int hold(int descriptor) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, kOwnDescriptors);
}

int hold(const char* path) {
  const int opened = open(path, O_RDONLY | O_CLOEXEC);
  const int held = hold(opened);
  close(opened);
  return held;
}

// Calls `visit(page, entry)` for each page of the region that is in memory or swapped out.
template <typename Visit>
bool for_each_page(Rewinder& state, const Region& region, Visit visit) {
  const std::size_t first = reinterpret_cast<std::uintptr_t>(region.mapping.start) / page_size();
  const std::size_t pages = region.mapping.size() / page_size();
  for (std::size_t done = 0; done < pages; done += state.entries.size()) {
    const std::span entries =
        std::span(state.entries).first(std::min(state.entries.size(), pages - done));
    if (pread(state.page_map, entries.data(), entries.size_bytes(),
              static_cast<off_t>((first + done) * sizeof entries[0])) <= 0)
      return false;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const std::size_t offset = (done + index) * page_size();
      if ((entries[index] & (kPresent | kSwapped)) != 0)
        visit(Page{region.mapping.start + offset, region.image + offset}, entries[index]);
    }
  }
  return true;
}

// A page that has been written since the fork is shared neither with the server nor with a file.
bool find_written_pages(Rewinder& state) {
  state.page_count = 0;
  const auto note = [&](Page page, std::uint64_t entry) {
    if ((entry & kOfFile) != 0 || (entry & (kExclusive | kSwapped)) == 0) return;
    if (state.page_count < kMostPages) state.all_pages[state.page_count] = page;
    ++state.page_count;
  };
  return std::ranges::all_of(
             state.regions, [&](const Region& each) { return for_each_page(state, each, note); }) &&
         state.page_count <= kMostPages;
}

long count_faults() {
  rusage usage{};
  CALL_HIDDEN(getrusage, RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

long count_mapped_pages(const Rewinder& state) {
  std::array<char, 32> text{};
  return pread(state.sizes, text.data(), text.size() - 1, 0) > 0 ? number_at<long>(text.data())
                                                                 : -1;
}

std::size_t count_listed_bytes() {
  std::size_t bytes = 0;
  for (const Mapping& mapping : read_mappings()) bytes += mapping.size();
  return bytes;
}

// The kernel's count is quick to get, but has an emulator's own memory in it. The list has not.
bool has_same_mappings(Rewinder& state) {
  const long pages = count_mapped_pages(state);
  return std::exchange(state.mapped_pages, pages) == pages ||
         count_listed_bytes() == state.listed_bytes;
}

// qemu 7 and kernels before 5.9 lack the call.
void close_programs_descriptors(const Rewinder& state) {
  if (syscall(SYS_close_range, state.first_free_descriptor, kOwnDescriptors - 1, 0) == 0) return;
  for (int each = state.first_free_descriptor; each < kOwnDescriptors; ++each) close(each);
}

// The JIT's buffer can be written only while the JIT compiles.
void open_guarded_regions(const Rewinder& state, bool opens) {
  for (const auto& [mapping, image] : state.regions) {
    if ((mapping.protection & PROT_WRITE) == 0)
      mprotect(mapping.start, mapping.size(), opens ? PROT_READ | PROT_WRITE : mapping.protection);
  }
}

// These two copy the stack, so they run on another.
void save_pages() {
  Rewinder& state = *rewinder();
  state.has_checkpoint = find_written_pages(state);
  for (std::size_t index = 0; state.has_checkpoint && index < state.page_count; ++index)
    std::memcpy(state.all_pages[index].image, state.all_pages[index].place, page_size());
  mprotect(state.image.data(), state.image.size(), PROT_READ);
}

void restore_pages() {
  Rewinder& state = *rewinder();
  // Without a fault, no more pages can have been written.
  if (count_faults() != state.faults && !find_written_pages(state)) _exit(kAlreadyReported);
  swap_into_code(std::exchange(state.edits, {}));
  open_guarded_regions(state, true);
  for (const Page& page : std::span(state.all_pages).first(state.page_count))
    std::memcpy(page.place, page.image, page_size());
  open_guarded_regions(state, false);
  state.faults = count_faults();
  state.has_gone_back = true;
}

// Goes on at the checkpoint afterwards.
void run_aside(Rewinder& state, void (*function)()) {
  getcontext(&state.aside);
  state.aside.uc_stack = {.ss_sp = state.stack_aside.data(), .ss_size = state.stack_aside.size()};
  state.aside.uc_link = &state.checkpoint;
  makecontext(&state.aside, function, 0);
  setcontext(&state.aside);
}

[[gnu::noinline]] void make_spare_room() {
  mallopt(M_MMAP_THRESHOLD, 2 * kSpareRoom);
  mallopt(M_TRIM_THRESHOLD, 4 * kSpareRoom);
  void* volatile block = std::malloc(kSpareRoom);
  std::free(block);
  [[maybe_unused]] std::array<volatile char, kSpareRoom / 8> depth;
  depth[0] = 0;
}

bool can_change(const Mapping& mapping) {
  return mapping.is_private &&
         ((mapping.protection & PROT_WRITE) != 0 ||
          (mapping.file == 0 && mapping.protection != 0 && !mapping.is_kernels));
}

bool add_region(Rewinder& state, const Mapping& mapping) {
  const Region region = {mapping, state.image.data() + state.image.size()};
  if (state.regions.size() == state.all_regions.size()) return false;
  state.image = {state.image.data(), state.image.size() + mapping.size()};
  state.regions = {state.all_regions.data(), state.regions.size() + 1};
  state.regions.back() = region;
  if (mapping.file == 0) {
    return for_each_page(state, region, [](Page page, std::uint64_t /*entry*/) {
      copy_unless_zeros(page.image, page.place);
    });
  }
  for (std::size_t at = 0; at < mapping.size(); at += page_size())
    copy_unless_zeros(region.image + at, mapping.start + at);
  return true;
}

}  // namespace

void take_image() {
  if (&mallopt == nullptr || &getcontext == nullptr) return;
  make_spare_room();
  const std::span<const Mapping> mappings = read_mappings();
  auto* state = reinterpret_cast<Rewinder*>(allocate_pages(sizeof(Rewinder)));
  // The image has to have the pointer too.
  rewinder() = state;
  if (state == nullptr) return;
  std::size_t size = 0;
  for (const Mapping& mapping : mappings) size += can_change(mapping) ? mapping.size() : 0;
  state->image = {allocate_pages(size), 0};
  state->page_map = hold("/proc/self/pagemap");
  const bool is_whole =
      state->image.data() != nullptr && std::ranges::all_of(mappings, [&](const Mapping& mapping) {
        return !can_change(mapping) || add_region(*state, mapping);
      });
  close(state->page_map);
  if (!is_whole || mappings.empty()) rewinder() = nullptr;
}

bool set_checkpoint() {
  if (rewinder() == nullptr) return false;
  Rewinder& state = *rewinder();
  state.page_map = hold("/proc/self/pagemap");
  state.sizes = hold("/proc/self/statm");
  state.folder = hold(".");
  state.streams = {hold(STDIN_FILENO), hold(STDOUT_FILENO), hold(STDERR_FILENO)};
  close(state.first_free_descriptor = dup(STDIN_FILENO));
  umask(state.mode_mask = umask(0));
  state.mapped_pages = count_mapped_pages(state);
  state.listed_bytes = count_listed_bytes();
  if (state.streams.back() < 0) return false;

  getcontext(&state.checkpoint);
  if (state.faults == 0) {
    state.faults = -1;
    run_aside(state, save_pages);
  }
  return state.has_gone_back;
}

bool edit_code(std::span<Edit> edits) {
  Rewinder* state = rewinder();
  if (state == nullptr) return swap_into_code(edits);
  state->edits = {state->all_edits.begin(), std::ranges::copy(edits, state->all_edits.begin()).out};
  return swap_into_code(state->edits);
}

void try_to_rewind() {
  Rewinder* state = rewinder();
  if (state == nullptr || !state->has_checkpoint || !has_same_mappings(*state) ||
      fchdir(state->folder) != 0)
    return;
  close_programs_descriptors(*state);
  for (int stream = 0; stream < std::ssize(state->streams); ++stream)
    dup2(state->streams[stream], stream);
  umask(state->mode_mask);
  run_aside(*state, restore_pages);
}

}  // namespace offtrace::harness::php::protocol
