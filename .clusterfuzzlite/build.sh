#!/usr/bin/env bash
exec "$SRC/offtrace/ci/oss-fuzz/build.sh"
