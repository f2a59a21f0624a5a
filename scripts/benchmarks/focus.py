"""What a minute with --focus reaches of ten functions that a plain minute barely does."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from harness import Bench

LEAST_BLOCKS = 30


def run(bench: Bench) -> None:
    php = bench.php()

    def campaign(out: str, *focus: str) -> Any:
        bench.offtrace("fuzz", "--php", php, *focus, "--time", "10s" if bench.quick else "1m",
                       "--seed", 301, "--jobs", 1, "--reduce", "off", "--out", out)
        return bench.offtrace("coverage", out, *focus, "--json").json()["functions"]

    entered = [each for each in campaign("plain")
               if each["reached"] > 0 and each["blocks"] >= LEAST_BLOCKS]
    darkest = sorted(entered, key=lambda each: each["reached"] / each["blocks"])[:10]
    with ThreadPoolExecutor(2) as pool:
        aimed = pool.map(lambda each: campaign(each["name"], "--focus", each["name"])[0], darkest)
        for plain, focused in zip(darkest, aimed):
            bench.report(f"{plain['name']}, of {plain['blocks']} blocks: plain and focused",
                         f"{plain['reached']} and {focused['reached']}", "twice as many")
