"""Generated programs on PHP 8.5.9: do they end, get hot, and print what our interpreter prints?"""

from harness import Bench


def run(bench: Bench) -> None:
    count = 2_000 if bench.quick else 20_000
    measure = bench.build("measure_generated")

    differing = bench.run(measure, "agreement", bench.php(), count).json()["differing"]
    bench.report("programs for the built-in engine", count)
    bench.report("on which our interpreter and PHP differ", len(differing), "0")
    if differing:
        bench.report("the first of their seeds", differing[:10])

    heat = bench.run(measure, "heat", bench.php(), count).json()
    bench.report("programs for PHP", count)
    bench.report("% that run to their end", 100 * heat["ended"] / count, "95")
    bench.report("% that compile a trace", 100 * heat["compiled"] / count, "90")
    bench.report("% that compile a side trace", 100 * heat["side_traced"] / count, "70")
