"""Size and time of reducing the baseline fuzzer's raw hits on PHP 8.5.9, with one job."""

from statistics import median

from harness import Bench
from reducing import reduce_on_php


def run(bench: Bench) -> None:
    php = bench.php()
    programs = sorted(bench.shared("unreduced").glob("*.php"))[::5 if bench.quick else 1]
    results = [reduce_on_php(bench, php, program) for program in programs]
    count = len(results)
    bench.report("median tokens", median(each.tokens for each in results), "at most 80")
    bench.report("most tokens", max(each.tokens for each in results))
    bench.report("median seconds", median(each.seconds for each in results), "at most 5")
    bench.report("median CPU seconds", median(each.cpu_seconds for each in results))
    bench.report("most seconds", max(each.seconds for each in results))
    bench.report("median tests", median(each.tests for each in results))
    bench.report("reproduce under plain php",
                 f"{sum(each.reproduces for each in results)} of {count}", "all")
    bench.report("end at PHP's default thresholds",
                 f"{sum(each.at_defaults for each in results)} of {count}")
