"""`replay` against php-src's runner, and `diff` on known bugs that come with no settings."""

import re
import shutil
from pathlib import Path

from harness import ANY_STATUS, Bench

WITH_JIT = ["-d", "opcache.enable_cli=1", "-d", "opcache.jit=tracing",
            "-d", "opcache.jit_buffer_size=64M", "-d", "opcache.file_update_protection=0"]


def passed_by_runner(bench: Bench, php: str, settings: list[str]) -> set[str]:
    """The runner writes beside the tests, so it gets a copy."""
    copy = shutil.copytree(bench.shared("language-tests"), bench.scratch / "copy")
    runner = Path(php).resolve().parents[1] / "lib/php/build/run-tests.php"
    bench.run(php, runner, "-q", "-j2", "-p", php, "-W", "statuses", *settings, copy,
              statuses=ANY_STATUS)
    shutil.rmtree(copy)
    rows = [line.split("\t") for line in (bench.scratch / "statuses").read_text().splitlines()]
    return {str(Path(row[1]).relative_to(copy)) for row in rows if row[0] == "PASSED"}


def compare_with_runner(bench: Bench, php: str) -> None:
    tests = bench.shared("language-tests")
    passed = passed_by_runner(bench, php, []) & passed_by_runner(bench, php, WITH_JIT)
    entries = bench.offtrace("replay", "--json", "--php", php, *(tests / name for name in passed),
                             statuses=ANY_STATUS).json_lines()
    others = [entry for entry in entries if entry["status"] != "passed"]
    bench.report("tests that the runner passes, and `replay` too",
                 f"{len(entries) - len(others)} of {len(passed)}")
    for entry in others:
        bench.report(f"  {Path(entry['file']).name}", f"{entry['status']}: {entry['detail']}")


def diff_without_settings(bench: Bench, php: str) -> None:
    bugs = shutil.copytree(bench.shared("php-bugs"), bench.scratch / "bugs")
    for test in bugs.rglob("*.phpt"):
        test.write_text(re.sub(r"(?ms)^--INI--\n.*?(?=^--[A-Z]+--$)", "", test.read_text()))
    programs = sorted(bugs.rglob("*.php*"))
    results = [bench.offtrace("diff", "--php", php, program) for program in programs]
    bench.report("bugs flagged without their --INI--",
                 f"{sum(result.status == 1 for result in results)} of {len(results)}")
    bench.report("  slowest, in seconds", max(result.seconds for result in results))


def run(bench: Bench) -> None:
    diff_without_settings(bench, bench.php())
    compare_with_runner(bench, bench.php())
