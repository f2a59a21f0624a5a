"""Programs a second in campaigns: the built-in engine against PHP 8.5.9, two jobs against one."""

import os

from harness import BUILD, Bench


def rate(bench: Bench, target: tuple[str, ...], jobs: int, cores: int) -> float:
    allowed = ",".join(str(core) for core in sorted(os.sched_getaffinity(0))[:cores])
    totals = bench.run("taskset", "-c", allowed, BUILD / "offtrace", "fuzz", *target,
                       "--jobs", jobs, "--time", "5s" if bench.quick else "20s", "--reduce", "off",
                       "--seed", 1, "--out", f"{len(target)}-{jobs}-{cores}", "--json",
                       statuses=(0, 1)).json()
    return float(totals["programs"] / totals["seconds"])


def run(bench: Bench) -> None:
    per_core = []
    for label, target in (("engine", ()), ("PHP", ("--php", bench.php()))):
        # A fork server forks ahead on a spare core, so one job may use more than one.
        confined, free, two = (rate(bench, target, *each) for each in ((1, 1), (1, 2), (2, 2)))
        bench.report(f"{label}: programs a second, one job on one core", confined)
        bench.report(f"{label}: one job on two cores", free)
        bench.report(f"{label}: two jobs on two cores", two)
        bench.report(f"{label}: two jobs against one, with a core for each", two / confined, "1.8")
        per_core.append(confined)
    bench.report("the engine against PHP, on one core", per_core[0] / per_core[1], "10")
