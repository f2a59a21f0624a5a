"""Generated programs on the built-in engine with no fault: mismatches, hotness and speed."""

from harness import Bench


def run(bench: Bench) -> None:
    runs = 10_000 if bench.quick else 1_000_000
    result = bench.offtrace("fuzz", "--guided", "off", "--runs", runs, "--seed", 1,
                            "--out", "campaign", "--json")
    totals = result.json()
    programs = totals["programs"]
    bench.report("programs", programs)
    bench.report("mismatches", totals["hits"] + totals["refuted"], "0")
    bench.report("inconclusive", totals["inconclusive"])
    bench.report("% that enter a compiled trace", 100 * totals["compiled"] / programs, "90")
    bench.report("% that compile a side trace", 100 * totals["side_traced"] / programs)
    bench.report("programs a second", programs / result.seconds)
    bench.report("programs a second of CPU time", programs / result.cpu_seconds)
    for finding in totals["findings"]:
        print((bench.scratch / finding["repro"]).read_text())
