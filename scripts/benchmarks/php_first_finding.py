"""The time from an empty corpus to a first miscompile on PHP 8.5.9, on five seeds."""

from harness import Bench
from plain_php import reproduces


def run(bench: Bench) -> None:
    php = bench.php()
    seconds, programs = [], []
    for seed in range(1, 6):
        result = bench.offtrace("fuzz", "--php", php, "--stop-after", 1, "--time", "2m",
                                "--seed", seed, "--out", f"first-{seed}", "--json")
        totals = result.json()
        if any(reproduces(bench, php, each["repro"], each["ini"]) for each in totals["findings"]):
            seconds.append(result.seconds)
            programs.append(totals["programs"])
    bench.report("seeds with a finding that plain php repeats", f"{len(seconds)} of 5", "all")
    if seconds:
        bench.report("most seconds to the first, with reduction", max(seconds), "120")
        bench.report("most programs", max(programs))
