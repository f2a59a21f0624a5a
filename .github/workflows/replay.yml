name: Replay
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  replay:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install --yes ca-certificates git
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: ci/replay
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: build/reports/
  # The gate of docs/ci.md. Each PHP is its own baseline here, so only a false alarm can fail it.
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        php: ["8.1", "8.5.4", "8.5.9"]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - env:
          PHP_VERSION: ${{ matrix.php }}
          OFFTRACE_CACHE: ${{ runner.temp }}/offtrace
        run: |
          php=$(scripts/get-php "$PHP_VERSION")
          scripts/run replay corpus --php "$php" --baseline "$php"
          scripts/run fuzz --php "$php" --baseline "$php" --out gate --time 2m &>gate.log
