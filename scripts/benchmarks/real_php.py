"""Real PHP as a target: the fork server's speed and fidelity, and 100,000 runs without a leak."""

from harness import Bench

# Next to no work, so that its time is the cost of a run itself.
ONE_LOOP = "<?php $s = 0; for ($i = 0; $i < 200; $i++) { $s += $i; } echo $s;\n"


def figures(output: str) -> dict[str, float]:
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def run(bench: Bench) -> None:
    php = bench.php()
    tool = bench.build("measure_php_runs")
    count, runs = (200, 5_000) if bench.quick else (2_000, 100_000)
    bench.offtrace("gen", "--seed", 1, "--count", count, "--out", "programs", "--php", php)

    both = figures(bench.run(tool, "compare", php, "programs").output)
    bench.report("runs a second, forked", count / both["forked_seconds"])
    bench.report("runs a second, a process each", count / both["fresh_seconds"])
    bench.report("speed-up", both["fresh_seconds"] / both["forked_seconds"], "8")
    bench.report(f"of {count} programs, forked runs unlike fresh ones", int(both["unlike"]), "0")
    bench.report("left out, as two fresh processes differ too", int(both["unsteady"]))

    (bench.scratch / "loops").mkdir()
    for number in range(count // 4):
        (bench.scratch / "loops" / f"{number}.php").write_text(ONE_LOOP)
    loops = figures(bench.run(tool, "compare", php, "loops").output)
    for way in ("forked", "fresh"):
        bench.report(f"ms for one short loop, {way}", 1000 * loops[f"{way}_seconds"] / (count // 4))

    (bench.scratch / "tmp").mkdir()
    soak = figures(bench.run("env", "TMPDIR=tmp", tool, "soak", php, "programs", runs).output)
    for name in ("kibibytes", "descriptors", "processes", "files"):
        early, late = int(soak[f"early_{name}"]), int(soak[f"late_{name}"])
        bench.report(f"{name} after {runs // 10} and {runs} runs", f"{early}, {late}", "flat")
