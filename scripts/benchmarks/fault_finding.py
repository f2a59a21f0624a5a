"""Time for `fuzz --stop-after 1` to find each built-in fault from an empty corpus."""

from pathlib import Path

from harness import Bench


def run(bench: Bench) -> None:
    seeds = range(1, 3 if bench.quick else 6)
    for fault in bench.offtrace("faults", "--json").json():
        name = fault["name"]
        seconds, programs, lines = [], [], []
        for seed in seeds:
            result = bench.offtrace("fuzz", "--fault", name, "--stop-after", 1, "--time", "60s",
                                    "--seed", seed, "--out", f"{name}-{seed}", "--json")
            for finding in result.json()["findings"]:
                repro = bench.scratch / Path(finding["repro"])
                # What diverges with no fault on is a bug of the engine, and does not count.
                if bench.offtrace("diff", repro).status == 1:
                    bench.report(f"{name}, seed {seed}", "found a bug that needs no fault")
                    continue
                seconds.append(result.seconds)
                programs.append(result.json()["programs"])
                lines.append(len(repro.read_text().splitlines()))
        bench.report(f"{name}: seeds that found it", f"{len(seconds)} of {len(seeds)}", "all")
        if seconds:
            bench.report(f"{name}: most seconds, with reduction", max(seconds), "60")
            bench.report(f"{name}: most programs", max(programs))
            bench.report(f"{name}: most lines in repro.php", max(lines), "25")
