// Applies the patches of an experiment on php's compiler, and sets and serves breakpoints.

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <span>
#include <utility>

#include "harness/php/preload/library.h"
#include "harness/php/preload/mappings.h"
#include "harness/php/preload/processors/processor.h"

namespace offtrace::harness::php::protocol {
namespace {

struct Module {
  std::uintptr_t base = 0;
  std::span<Patch> patches;

  std::uintptr_t address_of(const Patch& patch) const {
    return base + (patch.address & ~kInExtension);
  }
  std::uint8_t* code_at(const Patch& patch) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the base as a number
    return reinterpret_cast<std::uint8_t*>(address_of(patch));
  }
};

// The program, and opcache.so. They are static because a signal handler can be given nothing.
std::array<Module, 2>& modules() {
  static std::array<Module, 2> both;
  return both;
}

Breakpoints& mapped_table() {
  static Breakpoints table = Breakpoints::None;
  return table;
}

// By the file's name alone, since any library may lie in a folder that is named after opcache.
bool is_opcache(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return std::strstr(slash != nullptr ? slash : path, "opcache") != nullptr;
}

int note_base(dl_phdr_info* object, std::size_t /*size*/, void* seen) {
  if ((*static_cast<int*>(seen))++ == 0) {
    modules()[0].base = object->dlpi_addr;
  } else if (is_opcache(object->dlpi_name)) {
    modules()[1].base = object->dlpi_addr;
  }
  return 0;
}

void on_breakpoint(int signal, siginfo_t* /*information*/, void* context) {
  const Processor& processor = this_processor();
  ucontext_t& registers = *static_cast<ucontext_t*>(context);
  const std::uintptr_t instruction = processor.instruction_that_stopped(registers);
  for (const Module& module : modules()) {
    const auto position = [&](const Patch& patch) { return module.address_of(patch); };
    const auto found = std::ranges::lower_bound(module.patches, instruction, {}, position);
    if (found == module.patches.end() || position(*found) != instruction) continue;
    exchange_in_code(module.code_at(*found) + processor.breakpoint_offset, found->replaced);
    static std::uint16_t count = 0;
    count += count < UINT16_MAX ? 1 : 0;
    found->reached = count;
    this_process().brief->has_hit_breakpoint = true;
    return processor.resume_at(registers, instruction);
  }
  // Miscompiled code has raised the same signal.
  on_crash(signal);
}

bool share_out(std::span<Patch> patches) {
  const auto split = std::ranges::lower_bound(patches, kInExtension, {}, &Patch::address);
  modules()[0].patches = {patches.begin(), split};
  modules()[1].patches = {split, patches.end()};
  int seen = 0;
  dl_iterate_phdr(note_base, &seen);
  // Without a base, the extension's patches could land in a program that is loaded low.
  return modules()[1].base != 0 || modules()[1].patches.empty();
}

// The handler takes breakpoints out again, so the code stays writable.
bool make_writable(const Module& module) {
  if (module.patches.empty()) return true;
  std::uint8_t* first = module.code_at(module.patches.front());
  first -= reinterpret_cast<std::uintptr_t>(first) % page_size();
  const std::size_t size =
      module.code_at(module.patches.back()) + this_processor().breakpoint_offset + 1 - first;
  return mprotect(first, size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

bool map_breakpoints(Breakpoints table) {
  const int file = open(in_control_folder(file_of(table)).data(), O_RDWR | O_CLOEXEC);
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* shared = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  struct sigaction action = {};
  action.sa_sigaction = on_breakpoint;
  // On the program's stack, the handler would change what a stray read finds there.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  return shared != MAP_FAILED &&
         sigaction(this_processor().breakpoint_signal, &action, nullptr) == 0 &&
         share_out({static_cast<Patch*>(shared), size / sizeof(Patch)}) &&
         std::ranges::all_of(modules(), make_writable);
}

}  // namespace

bool set_breakpoints(const Brief& brief) {
  Breakpoints& mapped = mapped_table();
  static std::uint32_t version = 0;
  const Breakpoints table = brief.breakpoints;
  if (table == Breakpoints::None ||
      (table == Breakpoints::OnBlocks && mapped == table && version == brief.table_version))
    return true;
  if (mapped != table && !map_breakpoints(table)) return false;
  mapped = table;
  version = brief.table_version;
  const std::size_t offset = this_processor().breakpoint_offset;
  for (const Module& module : modules()) {
    for (Patch& each : module.patches) {
      std::uint8_t* code = module.code_at(each) + offset;
      if (each.reached == 0 && *code != each.byte)
        each.replaced = exchange_in_code(code, each.byte);
    }
  }
  return true;
}

bool apply_patches(Brief& brief) {
  if (brief.patch_count == 0) return true;
  if (!share_out(std::span(brief.patches).first(brief.patch_count))) return false;
  static std::array<Edit, kMostPatches> edits;
  std::size_t count = 0;
  for (Module& module : modules()) {
    for (const Patch& each : std::exchange(module.patches, {}))
      edits[count++] = {module.code_at(each), each.byte};
  }
  return edit_code({edits.data(), count});
}

}  // namespace offtrace::harness::php::protocol

// php blocks every signal while a program's own handler runs, and may compile that handler. A
// breakpoint whose signal is blocked ends the process.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are reserved
extern "C" int sigprocmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  using namespace offtrace::harness::php::protocol;
  if (signals == nullptr || how == SIG_UNBLOCK || mapped_table() == Breakpoints::None)
    return CALL_HIDDEN(sigprocmask, how, signals, before);
  sigset_t others = *signals;
  sigdelset(&others, this_processor().breakpoint_signal);
  return CALL_HIDDEN(sigprocmask, how, &others, before);
}
