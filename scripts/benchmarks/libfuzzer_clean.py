"""The libFuzzer targets under the sanitizers, with no fault on: how fast, and whether clean."""

import re

from harness import Bench
from libfuzzer_faults import build_targets

MINUTES = {"fuzz_tracing": 30, "fuzz_optimizer": 5, "fuzz_backend": 5, "fuzz_parser": 2}


def run(bench: Bench) -> None:
    folder = build_targets(bench)
    for target, minutes in MINUTES.items():
        seconds = minutes * (2 if bench.quick else 60)
        # A crash ends the benchmark, with its report and the name of its input.
        result = bench.run(folder / target, "-seed=1", f"-max_total_time={seconds}", "-timeout=25",
                           f"-artifact_prefix={folder}/")
        runs = re.findall(r"^Done (\d+) runs", result.errors, re.M)[0]
        bench.report(f"{target}: clean runs in {seconds} s",
                     f"{runs} ({int(runs) / seconds:.0f} a second)")
