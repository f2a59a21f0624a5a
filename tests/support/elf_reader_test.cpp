#include "support/elf_reader.h"

#include <gtest/gtest.h>

#include "support/build_id.h"
#include "support/files.h"
#include "support/process.h"

namespace offtrace::support {
namespace {

TEST(ElfReader, FindsTheLinkersIdAndABuildIdRestsOnThatAlone) {
  const ScratchFolder folder;
  folder.put("main.c", "int main() { return STATUS; }");
  const ProcessResult made =
      run_process({.arguments = {"sh", "-c",
                                 "gcc -DSTATUS=1 -Wl,--build-id=0x61626364 main.c -o one && "
                                 "gcc -DSTATUS=2 -Wl,--build-id=0x61626364 main.c -o two && "
                                 "gcc -DSTATUS=1 -Wl,--build-id=none main.c -o without"},
                   .folder = folder.path()},
                  {.timeout = Seconds(60)});
  ASSERT_TRUE(made.succeeded()) << made.errors;
  EXPECT_EQ(ElfReader(folder / "one").gnu_build_id(), "abcd");
  for (const char* name : {"without", "main.c", "missing", "."})
    EXPECT_EQ(ElfReader(folder / name).gnu_build_id(), "") << name;
  EXPECT_EQ(build_id_of(std::vector{folder / "one"}), build_id_of(std::vector{folder / "two"}));
}

}  // namespace
}  // namespace offtrace::support
