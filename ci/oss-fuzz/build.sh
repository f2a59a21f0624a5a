#!/usr/bin/env bash
# Builds the libFuzzer targets for OSS-Fuzz and ClusterFuzzLite, from the top of the source tree.
# CMake reads CXX and CXXFLAGS, and fuzz/libfuzzer reads LIB_FUZZING_ENGINE.
set -euo pipefail
# shellcheck source=scripts/common.sh
source scripts/common.sh

build=$WORK/offtrace-$SANITIZER
export CXXFLAGS="$CXXFLAGS -include $root/ci/oss-fuzz/range_algorithms.h"
# The image that runs the targets has none of our packages, so every library is static.
cmake -S . -B "$build" -G Ninja \
  -DOFFTRACE_LIBFUZZER=ON -DOFFTRACE_TESTS=OFF -DOFFTRACE_STATIC_DEPENDENCIES=ON
compile "$build"

# Each target, with its seeds, dictionary and options.
cp "$build"/fuzz_* "$OUT"
