"""Triage of 100 raw hits of the baseline fuzzer, on PHP 8.5.9."""

import re
from pathlib import Path

from harness import Bench
from plain_php import reproduces


def count_tests(bench: Bench, php: str, folder: str, result: str, *options: str) -> int:
    """How many of the findings' tests php-src's own runner counts as "passed" or "failed"."""
    runner = Path(php).parents[1] / "lib" / "php" / "build" / "run-tests.php"
    output = bench.run("env", "NO_INTERACTION=1", php, "-n", runner, "-n", "-p", php, "--no-color",
                       "--set-timeout", 10, *options, folder, statuses=(0, 1)).output
    return int(re.findall(rf"Tests {result} *: *(\d+)", output)[-1])


def run(bench: Bench) -> None:
    php = bench.php()
    programs = sorted(bench.shared("unreduced").glob("*.php"))[::5 if bench.quick else 1]
    result = bench.offtrace("triage", *programs, "--out", "hits", "--php", php, "--jobs", 2,
                            "--json")
    findings = result.json()["findings"]
    for finding in findings:
        bench.report(f"  {len(finding['inputs'])} inputs", finding["signature"])
    bench.report("findings", len(findings), "at most 15")
    bench.report("seconds with two jobs", result.seconds, "at most 300")
    bench.report("CPU seconds", result.cpu_seconds)
    bench.report("inputs in a finding", sum(len(each["inputs"]) for each in findings),
                 f"{len(programs)}")
    bench.report("of those, recognised before they were reduced", result.json()["recognised_early"])
    bench.report("repro.php wrong under plain php",
                 sum(reproduces(bench, php, each["repro"], each["ini"]) for each in findings),
                 "all")
    bench.report("repro.phpt fails under run-tests.php",
                 count_tests(bench, php, "hits/findings", "failed"), "all")
    bench.report("repro.phpt passes with opcache off",
                 count_tests(bench, php, "hits/findings", "passed", "-d", "opcache.enable=0"),
                 "all")
