"""Whether `replay` judges opcache's own tests as php-src's run-tests.php does, and as fast."""

import collections
import shutil
from pathlib import Path

from harness import ROOT, Bench, Result

# The statuses of `replay` that mean what each of the runner's does.
SAME = {"PASSED": {"passed"}, "SKIPPED": {"skipped"}, "FAILED": {"regressed"},
        "XFAILED": {"known failure"}, "WARNED": {"passed", "now fixed"}}
JIT = ("opcache.enable_cli=1", "opcache.jit=tracing", "opcache.jit_buffer_size=64M")


def start_runner(bench: Bench, php: Path, tests: list[str], *settings: str) -> Result:
    """As `make test` starts it."""
    modules = php.parents[2] / "modules"
    settings += (f"extension_dir={modules}", f"zend_extension={modules}/opcache.so")
    return bench.run(php, "-n", "run-tests.php", "-n", "-q", "-W", "runner.txt",
                     *(word for setting in settings for word in ("-d", setting)), *tests,
                     statuses=(0, 1))


def compare_times(bench: Bench, php: Path, tests: list[str]) -> None:
    """With one job each. The runner tries one mode, and `replay` eleven."""
    runner = start_runner(bench, php, tests)
    bench.report(f"{len(tests)} tests of the JIT: processor seconds of the runner",
                 runner.cpu_seconds)
    for name, offtrace in bench.versions().items():
        replay = bench.run(offtrace, "replay", "--jobs", 1, "--php", php, *tests,
                           statuses=(0, 1, 3))
        bench.report(f"  replay, {name}, as a multiple of that",
                     replay.cpu_seconds / runner.cpu_seconds, "at most 1")
        bench.report("    by the clock", replay.seconds / runner.seconds)


def ask_runner(bench: Bench, php: Path, tests: list[str], *settings: str) -> dict[str, str]:
    """The status of each test."""
    start_runner(bench, php, tests, *settings)
    lines = (line.split("\t") for line in (bench.scratch / "runner.txt").read_text().splitlines())
    return {str(Path(test).relative_to(bench.scratch)): status for status, test in lines}


def run(bench: Bench) -> None:
    php = Path(bench.run(ROOT / "scripts" / "get-php", "8.4", "--build", "debug").output.strip())
    tree = php.parents[2]
    # The runner writes beside each test, so both get a copy, with all that the tests include.
    shutil.copy(tree / "run-tests.php", bench.scratch)
    for folder in ("ext/opcache", "ext/dl_test", "sapi/cli", "sapi/fpm"):
        shutil.copytree(tree / folder / "tests", bench.scratch / folder / "tests")
    found = (bench.scratch / "ext/opcache/tests").rglob("*.phpt")
    tests = sorted(str(test.relative_to(bench.scratch)) for test in found)
    tests = tests[::20] if bench.quick else tests
    compare_times(bench, php, [test for test in tests if "/jit/" in test])

    replay = bench.offtrace("replay", "--json", "--php", php, *tests)
    theirs = ask_runner(bench, php, tests)
    # `replay` is for the JIT, so it also runs the tests that ask for one.
    skipped = [test for test, status in theirs.items() if status == "SKIPPED"]
    with_jit = ask_runner(bench, php, skipped, *JIT) if skipped else {}
    bench.report("tests that the runner runs only when it is given a JIT",
                 sum(status != "SKIPPED" for status in with_jit.values()))
    theirs |= with_jit

    same: collections.Counter[str] = collections.Counter()
    others = []
    for entry in replay.json_lines():
        status = theirs.pop(entry["file"])
        if entry["status"] in SAME.get(status, ()):
            same[entry["status"]] += 1
        else:
            others.append(entry | {"runner": status})
    bench.report("tests", len(tests))
    for status, count in same.most_common():
        bench.report(f"{status} in both", count)
    declined = sum(entry["status"] == "skipped" for entry in others)
    bench.report("skipped by replay alone", declined)
    bench.report("with another result, or none", len(others) - declined + len(theirs), "0")
    for entry in others:
        bench.report(entry["file"], f"{entry['runner']}, but {entry['status']}: {entry['detail']}")
