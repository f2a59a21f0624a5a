"""The libFuzzer targets under the sanitizers, with no fault on: how fast, and whether clean."""

import re

from harness import Bench
from libfuzzer_faults import build_targets

SECONDS = {"fuzz_tracing": 120, "fuzz_optimizer": 30, "fuzz_backend": 15, "fuzz_parser": 10}


def run(bench: Bench) -> None:
    folder = build_targets(bench)
    for target, full_seconds in SECONDS.items():
        seconds = full_seconds // 5 if bench.quick else full_seconds
        # A crash ends the benchmark, with its report and the name of its input.
        result = bench.run(folder / target, "-seed=1", f"-max_total_time={seconds}", "-timeout=25",
                           f"-artifact_prefix={folder}/")
        runs = re.findall(r"^Done (\d+) runs", result.errors, re.M)[0]
        bench.report(f"{target}: clean runs in {seconds} s",
                     f"{runs} ({int(runs) / result.cpu_seconds:.0f} a processor second)")
