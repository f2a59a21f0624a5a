"""The reducer beside C-Vise on two upstream reports, on PHP 8.5.9, with one job each."""

import shlex
import shutil

from harness import Bench, Skip
from reducing import reduce_on_php

MOST_TOKENS = {"gh-24482.php": 97, "gh-22115.php": 102}

# As strict as offtrace: both runs finish, and the reference has no warning.
TEST = """#!/bin/sh
ulimit -f 1024
php() {{ timeout -s KILL 1 {php} -n "$@" program.php 2>&1; }}
php > reference.txt || exit 1
grep -qE 'Warning|Notice|Deprecated' reference.txt && exit 1
php -d opcache.enable_cli=1 -d opcache.jit=tracing -d opcache.jit_buffer_size=64M \\
    -d opcache.file_update_protection=0 > jit.txt || exit 1
! cmp -s reference.txt jit.txt
"""

COUNT_TOKENS = """echo count(array_filter(PhpToken::tokenize(file_get_contents($argv[1])),
                                          fn($token) => !$token->isIgnorable()));"""


def run(bench: Bench) -> None:
    php = bench.php()
    if not bench.quick and shutil.which("cvise") is None:
        raise Skip("cvise is not installed")
    test = bench.scratch / "test.sh"
    test.write_text(TEST.format(php=shlex.quote(php)))
    test.chmod(0o755)
    for name, most_tokens in MOST_TOKENS.items():
        program = bench.shared("upstream") / name
        ours = reduce_on_php(bench, php, program)
        bench.report(f"{name}: tokens", ours.tokens, f"at most {most_tokens}")
        bench.report(f"{name}: still wrong under plain php", ours.reproduces)
        bench.report(f"{name}: tests", ours.tests)
        bench.report(f"{name}: seconds", ours.seconds)
        bench.report(f"{name}: CPU seconds", ours.cpu_seconds)
        if bench.quick:
            continue
        shutil.copyfile(program, bench.scratch / "program.php")
        theirs = bench.run("cvise", "--not-c", "-n", 1, test, "program.php")
        tokens = bench.run(php, "-n", "-r", COUNT_TOKENS, "program.php").output
        bench.report(f"{name}: C-Vise's tokens", tokens)
        bench.report(f"{name}: C-Vise's seconds", theirs.seconds)
        bench.report(f"{name}: times faster", theirs.seconds / ours.seconds, "at least 20")
        bench.report(f"{name}: times less CPU", theirs.cpu_seconds / ours.cpu_seconds)
