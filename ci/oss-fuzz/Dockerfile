# The older base images have no libasmjit-dev.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

# Give this a default when the folder is copied into OSS-Fuzz: the same URL as main_repo.
ARG REPOSITORY
RUN git clone --depth 1 "${REPOSITORY:?}" "$SRC/offtrace"
WORKDIR $SRC/offtrace
RUN scripts/setup libraries && cp ci/oss-fuzz/build.sh "$SRC/"
