"""Whether a reduction stays on its fault while a second one is on, on the built-in engine."""

import itertools
import random
from pathlib import Path

from fault_hits import collect_hits, diverging, fault_flags
from harness import Bench


def measure(bench: Bench, hits: dict[str, list[Path]], cases: int) -> None:
    choose = random.Random(1)
    in_turns = [pair for row in itertools.zip_longest(*(
        [(fault, hit) for hit in found] for fault, found in hits.items())) for pair in row if pair]
    tried = stayed = 0
    # Hits of the narrow faults are scarce, so each may serve with up to three second faults.
    for fault, hit in in_turns * 3:
        other = choose.choice([each for each in hits if each != fault])
        # A program that both faults break does not start with either.
        if tried == cases or diverging(bench, [other], hit):
            continue
        out = bench.scratch / "reduced.php"
        reduced = bench.offtrace("reduce", hit, "--out", out, *fault_flags([fault, other]))
        if reduced.status != 0:
            continue  # the second fault hides the first
        tried += 1
        if diverging(bench, [fault], out):
            stayed += 1
        else:
            bench.report(f"{hit.name} left {fault}", f"with {other} on")
    bench.report("faults", len(hits))
    bench.report("reductions that end on their own fault", f"{stayed} of {tried}", "95% of 200")


def run(bench: Bench) -> None:
    hits = collect_hits(bench, 2 if bench.quick else 6, 100_000)
    measure(bench, hits, 40 if bench.quick else 200)
