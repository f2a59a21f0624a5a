"""The gate for pull requests, on debug builds of PHP 8.4 that each have one planted mistake.

--quick takes the mistakes on which the work was tuned, and a full run those that were held out.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from edited_php import Change, build, mistakes_for, plain_tree
from harness import Bench
from run_tests import JIT, ask_runner
from true_causes import wrong_with

SECONDS = 120


def failing_tests(bench: Bench, php: str) -> set[str]:
    """Of php-src's tests of the JIT and the optimizer, under either JIT, as its own CI has them."""
    if not (bench.scratch / "tests").exists():
        shutil.copy(plain_tree() / "run-tests.php", bench.scratch)
        shutil.copytree(plain_tree() / "ext/opcache/tests", bench.scratch / "tests")
    arguments = ["-j2", "--set-timeout", "5", "tests/jit", "tests/opt"]
    return {test for jit in ("tracing", "function")
            for test, status in ask_runner(bench, Path(php), arguments, *JIT,
                                           f"opcache.jit={jit}").items() if status == "FAILED"}


def seconds_to_find(bench: Bench, mistake: Change, offtrace: Path) -> float | None:
    """With one job, and nothing cached of the build. Plain php has to confirm the finding."""
    out = bench.scratch / f"{offtrace.parent.name}-{mistake.name}"
    done = bench.run("env", f"OFFTRACE_CACHE={out}-cache", offtrace, "fuzz", "--out", out,
                     "--php", build([mistake]), "--baseline", build([]), "--seed", 401, "--json",
                     "--time", f"{SECONDS}s", "--stop-after", 1, "--jobs", 1, statuses=(0, 1))
    repros = [Path(each["repro"]).with_suffix(".phpt") for each in done.json()["findings"]]
    is_real = wrong_with([mistake], repros) and not wrong_with([], repros)
    return done.seconds if is_real else None


def run(bench: Bench) -> None:
    mistakes = mistakes_for(bench.quick)
    usual = failing_tests(bench, build([]))
    missed = [each for each in mistakes if not failing_tests(bench, build([each])) - usual]
    bench.report("mistakes that php-src's tests catch",
                 f"{len(mistakes) - len(missed)} of {len(mistakes)}")
    for label, offtrace in bench.versions().items():
        with ThreadPoolExecutor(2) as pool:
            times = list(pool.map(seconds_to_find, [bench] * len(missed), missed,
                                  [offtrace] * len(missed)))
        bench.report(f"{label}: of the others, found in {SECONDS} s",
                     f"{sum(each is not None for each in times)} of {len(times)}", "90%")
        bench.report(f"{label}: median seconds", median(each or SECONDS for each in times))
        bench.report(f"{label}: seconds",
                     " ".join(f"{each:.0f}" if each else "-" for each in times))
