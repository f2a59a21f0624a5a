name: ClusterFuzzLite
on:
  pull_request:
  schedule:
    - cron: "17 1 * * *"
permissions:
  actions: read
  contents: read
jobs:
  fuzz:
    # ClusterFuzzLite logs and uploads each crashing input, so a public repository must opt in.
    if: github.event.repository.private || vars.PUBLISH_ENGINE_CRASHES == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ github.event_name == 'schedule' && 'batch' || 'code-change' }}
          fuzz-seconds: ${{ github.event_name == 'schedule' && 3600 || 600 }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        if: github.event_name == 'schedule' && matrix.sanitizer == 'address'
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: prune
          fuzz-seconds: 600
