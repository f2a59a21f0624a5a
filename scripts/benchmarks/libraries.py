"""Workloads on 23 of Debian's PHP libraries: verdicts against plain php, and each bug reduced."""

from collections import Counter
from pathlib import Path
from typing import Any

from applications import SETTINGS, install_libraries, run_plain, stands_alone
from harness import Bench


def is_true(bench: Bench, php: str, workload: Path, result: Any) -> bool:
    """Whether plain php differs from its interpreter exactly when the verdict says so."""
    def behaviour(ini: dict[str, str]) -> tuple[int, str, str]:
        run = run_plain(bench, php, ini, workload)
        return run.status, run.output, run.errors

    right = behaviour({"opcache.enable_cli": "0"})
    if result["verdict"] == "diverge":
        return behaviour(result["ini"]) != right
    return result["verdict"] != "agree" or all(behaviour(run["ini"]) == right
                                               for run in result["runs"][1:])


def sweep(bench: Bench, version: str, php: str) -> None:
    workloads = sorted(Path(__file__).with_name("workloads").glob("*.php"))
    verdicts: Counter[str] = Counter()
    for workload in workloads[::6 if bench.quick else 1]:
        command = ["--php", php, *SETTINGS, "--json", "--", workload]
        result = bench.offtrace("diff", *command).json()
        verdicts[result["verdict"]] += 1
        verdicts["false"] += not is_true(bench, php, workload, result)
        name = f"{version}: {workload.stem}"
        if result["verdict"] == "inconclusive":
            bench.report(name, result["detail"])
        if result["verdict"] != "diverge":
            continue
        run = bench.offtrace("reduce", "--out", f"{version}/{workload.name}", *command)
        reduced = run.json()
        bench.report(f"{name}: {result['kind']} at jit={result['ini']['opcache.jit']}",
                     f"{reduced['tokens_after']} tokens in {run.seconds:.0f} s, "
                     f"stands alone: {stands_alone(bench, php, reduced)}"
                     if run.status == 0 else reduced["detail"])
    for verdict in ("agree", "diverge", "inconclusive", "false"):
        bench.report(f"{version}: {verdict}", verdicts[verdict])


def run(bench: Bench) -> None:
    install_libraries(bench)
    sweep(bench, "8.5.9", bench.php())
    sweep(bench, "8.2", "/usr/bin/php8.2")
