name: Prepare
description: Installs micromamba, and restores the compiler's cache and the real PHPs.
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/ccache
          ~/.cache/offtrace
        key: ${{ github.workflow }}-${{ github.job }}-${{ github.sha }}
        restore-keys: ${{ github.workflow }}-${{ github.job }}-
