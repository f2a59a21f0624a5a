"""Programs a second in campaigns: the built-in engine against PHP 8.5.9, two jobs against one."""

from harness import Bench


def run(bench: Bench) -> None:
    seconds = 5 if bench.quick else 20
    per_core = []
    for label, target in (("engine", ()), ("PHP", ("--php", bench.php()))):
        results = [bench.offtrace("fuzz", *target, "--jobs", jobs, "--time", f"{seconds}s",
                                  "--reduce", "off", "--seed", 1, "--out", f"{label}-{jobs}",
                                  "--json") for jobs in (1, 2)]
        one, two = (result.json()["programs"] / result.json()["seconds"] for result in results)
        bench.report(f"{label}: programs a second with one job", one)
        bench.report(f"{label}: two jobs against one", two / one, "1.8")
        per_core.append(results[0].json()["programs"] / results[0].cpu_seconds)
        bench.report(f"{label}: programs a second of CPU time", per_core[-1])
    bench.report("the engine against PHP, by CPU time", per_core[0] / per_core[1], "10")
