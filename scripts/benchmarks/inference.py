"""The programs that probes need for a planted mistake in types or ranges, beside output alone."""

from edited_php import build, mistakes_for
from harness import Bench
from true_causes import hits_of


def run(bench: Bench) -> None:
    for mistake in mistakes_for(bench.quick):
        if mistake.area != "inference":
            continue
        totals = bench.offtrace("fuzz", "--php", build([mistake]), "--time", "40s", "--seed", 321,
                                "--jobs", 2, "--reduce", "off", "--out", mistake.name,
                                "--json").json()
        hits = hits_of(mistake, bench.scratch / mistake.name)
        by_probes = sum(b'"source":"probe"' in hit.read_bytes() for hit in hits)
        bench.report(f"{mistake.name}: hits in programs, probed and not",
                     f"{by_probes} in {totals['probed']}, "
                     f"{len(hits) - by_probes} in {totals['programs'] - totals['probed']}",
                     "ten times as many")
