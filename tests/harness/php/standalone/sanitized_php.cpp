// Stands in for a php that was built with AddressSanitizer and whose tracing JIT has a heap error.
//
// It runs the php that REAL_PHP names, but first reads freed memory if the script asks for that.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

extern "C" [[gnu::noinline]] int emit_trace(const volatile int* operand) {
  return *operand;
}

int main(int argc, char** argv) {
  std::string script;
  std::getline(std::ifstream(argv[argc - 1]), script, '\0');
  const bool tracing = std::count(argv, argv + argc, std::string_view("opcache.jit=tracing")) > 0;
  // As in PHP, the error stays out of the sanitizer's sight while PHP's own allocator is in use.
  const bool uses_malloc = std::getenv("USE_ZEND_ALLOC") != nullptr;
  if (tracing && uses_malloc && script.find("use after free") != std::string::npos) {
    auto operand = std::make_unique<int>();
    const int* volatile dangling = operand.get();
    operand.reset();
    return emit_trace(dangling);
  }
  const char* php = std::getenv("REAL_PHP");
  if (php != nullptr) execv(php, argv);
  return 127;
}
