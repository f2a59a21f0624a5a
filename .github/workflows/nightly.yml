name: Nightly campaign
on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:
    inputs:
      php:
        description: The version of PHP
        default: 8.5.9
permissions:
  contents: read
env:
  PHP_VERSION: ${{ inputs.php || '8.5.9' }}
jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: scripts/run doctor --php "$(scripts/get-php "$PHP_VERSION")"
      # The seed would let anyone make a crash again, so it comes from a secret, and the output
      # stays out of the log. Without the secret, each shard draws a seed of its own.
      - name: Fuzz
        env:
          SEED_KEY: ${{ secrets.CAMPAIGN_SEED_KEY }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          digest=$(sha256sum <<<"${SEED_KEY:-$(head -c 32 /dev/urandom | base64)} $GITHUB_RUN_ID")
          mkdir campaign
          scripts/run fuzz --php "$(scripts/get-php "$PHP_VERSION")" --out campaign --time 1h \
            --seed "$((16#${digest:0:15}))" --shard "$SHARD" --known corpus/php-bugs \
            &>campaign/log || (($? == 1))
      - name: Leave out the crashes
        if: ${{ !cancelled() }}
        env:
          RECIPIENT: ${{ vars.CRASH_AGE_RECIPIENT }}
        run: |
          scripts/setup publish
          ci/publish-findings campaign public "$RECIPIENT" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: public/
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      # An artifact keeps no empty folder, and merge knows a campaign by findings/.
      - run: |
          for shard in shards/*; do mkdir -p "$shard/findings"; done
          scripts/run merge shards/* --out findings
          scripts/run report findings
      - uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings/
