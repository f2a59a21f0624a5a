name: Tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Debian 12 has the oldest compilers that we support, and PHP 8.2.
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install --yes ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: ./.github/actions/prepare
      - run: .ci/run
  # conda-forge has few builds of PHP for Arm, so the tests that need 8.5.9 may skip here.
  arm64:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 60
    container:
      image: debian:12
      options: --init
    env:
      OFFTRACE_WERROR: 1
    steps:
      - run: apt-get update && apt-get install --yes ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: ./.github/actions/prepare
      - run: scripts/run
      - run: scripts/test release
      - run: scripts/package
  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: sudo git config --system --add safe.directory '*'
      - run: sudo ci/check-install
  oss-fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: ci/check-oss-fuzz
