name: Earlier nights
description: Puts the causes that earlier nights have found in the folder `hunt`.
runs:
  using: composite
  steps:
    - uses: actions/cache/restore@v4
      with:
        path: sealed/hunt
        key: hunt-${{ github.run_id }}
        restore-keys: hunt-
    # What offtrace learns of a build can hold a crash, so it stays out of the folder that is cached.
    - shell: bash
      run: |
        : "${CAMPAIGN_SEED_KEY:?set this secret, which keeps crashes private (see docs/ci.md)}"
        echo "OFFTRACE_CACHE=$RUNNER_TEMP/offtrace" >>"$GITHUB_ENV"
        mkdir -p hunt/findings
        if [[ -f sealed/hunt ]]; then ci/seal unpack sealed/hunt hunt; fi
