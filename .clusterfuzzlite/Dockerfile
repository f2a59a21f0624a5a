# The older base images have no libasmjit-dev.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

COPY . $SRC/offtrace
WORKDIR $SRC/offtrace
RUN scripts/setup libraries && cp .clusterfuzzlite/build.sh "$SRC/"
