"""What a minute with --focus reaches of ten functions that a plain minute barely does."""

from concurrent.futures import ThreadPoolExecutor

from harness import Bench
from hunting import BACK_END

LEAST_BLOCKS = 30


def campaign(bench: Bench, out: str, *focus: str) -> dict[str, tuple[int, int]]:
    """For each function, the blocks that it reached and all that there are."""
    bench.offtrace("fuzz", "--php", bench.php(), *focus, "--time", "10s" if bench.quick else "1m",
                   "--seed", 311, "--jobs", 1, "--reduce", "off", "--out", out)
    functions = bench.offtrace("coverage", out, "--json").json()["functions"]
    return {each["name"]: (each["reached"], each["blocks"]) for each in functions}


def run(bench: Bench) -> None:
    plain = campaign(bench, "plain")
    shares = sorted((reached / blocks, name) for name, (reached, blocks) in plain.items()
                    if reached > 0 and blocks >= LEAST_BLOCKS and not name.startswith(BACK_END))
    darkest = [name for _, name in shares[:10]]
    with ThreadPoolExecutor(2) as pool:
        aimed = pool.map(lambda name: campaign(bench, name, "--focus", name), darkest)
        for name, focused in zip(darkest, aimed):
            bench.report(f"{name}, of {plain[name][1]} blocks: plain and focused",
                         f"{plain[name][0]} and {focused[name][0]}", "twice as many")
