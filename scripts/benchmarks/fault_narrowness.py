"""How much of corpus/ still passes with each built-in fault on, its own program aside."""

from pathlib import Path
from statistics import mean

from harness import ROOT, Bench


def run(bench: Bench) -> None:
    shares = {}
    for fault in bench.offtrace("faults", "--json").json():
        name = fault["name"]
        lines = bench.offtrace("diff", ROOT / "corpus", "--fault", name, "--checkers", "off",
                               "--json").json_lines()
        others = [line for line in lines if Path(line["file"]).stem != name]
        shares[name] = 100 * mean(line["verdict"] != "diverge" for line in others)
    bench.report("faults", len(shares), "24")
    bench.report("faults that break no other program", list(shares.values()).count(100))
    bench.report("% of the corpus that passes, mean", mean(shares.values()))
    for name in sorted(shares, key=shares.__getitem__)[:5]:
        bench.report(f"% of the corpus that passes with {name}", shares[name])
