name: offtrace
description: Runs your tests with PHP's JIT on and off, and says whether it is safe and worth it.
inputs:
  command:
    description: What would follow `php`, or any command that starts it
    default: vendor/bin/phpunit
  tarball:
    description: The path or URL of what `scripts/package --tarball` builds
    required: true
  php:
    description: The binary to test, which may be php-fpm or php-cgi
    default: php
  modes:
    description: all, mine, optimizer, tracing or function, or several with commas
    default: all
  options:
    description: More options for `offtrace diff`, such as `--connect 127.0.0.1:3306`
    default: ''
  junit:
    description: Where the JUnit report goes
    default: offtrace-junit.xml
  working-directory:
    description: Where the command runs
    default: .
outputs:
  verdict:
    description: agree, diverge or inconclusive, or error for bad input
    value: ${{ steps.diff.outputs.verdict }}
runs:
  using: composite
  steps:
    - id: diff
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/ci/action"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TARBALL: ${{ inputs.tarball }}
        INPUT_PHP: ${{ inputs.php }}
        INPUT_MODES: ${{ inputs.modes }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_JUNIT: ${{ inputs.junit }}
