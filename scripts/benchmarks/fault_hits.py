"""Generated programs that one built-in fault makes diverge: ground truth for other benchmarks."""

from pathlib import Path

from harness import Bench

# More would mostly be of the faults that soon have enough.
MOST_HITS_IN_BATCH = 100


def fault_flags(faults: list[str]) -> list[str]:
    return ["--checkers", "off"] + [word for fault in faults for word in ("--fault", fault)]


def diverging(bench: Bench, faults: list[str], *paths: Path) -> list[Path]:
    """Those that go wrong as a campaign runs them: with the settings that they carry."""
    results = bench.offtrace("diff", *paths, *fault_flags(faults), "--json").json_lines()
    return [Path(result["file"]) for result in results if result["verdict"] == "diverge"
            and any("difference" in run for run in result["runs"][:3])]


def collect_hits(bench: Bench, wanted: int, most_programs: int,
                 first_seed: int = 1) -> dict[str, list[Path]]:
    """Hits of each fault that needs no checker.

    One campaign serves all the faults that still lack hits. Each is then tried alone on its hits.
    """
    hits: dict[str, list[Path]] = {each["name"]: [] for each in
                                   bench.offtrace("faults", "--json").json()
                                   if not each["needs_checker"]}
    seed, batch, programs = first_seed, 1000, 0
    while programs < most_programs:
        lacking = [fault for fault, found in hits.items() if len(found) < wanted]
        if not lacking:
            break
        folder = bench.scratch / "campaigns" / str(seed)
        bench.offtrace("fuzz", "--out", folder, "--seed", seed, "--runs", batch, "--guided", "off",
                       "--reduce", "off", *fault_flags(lacking))
        unclaimed = sorted((folder / "hits").glob("*"))
        seed, programs = seed + 1, programs + batch
        if len(unclaimed) < MOST_HITS_IN_BATCH / 2:
            batch = min(2 * batch, 30_000)
        # What diverges with no fault on is a bug of the engine, and has no known cause.
        spoiled = diverging(bench, [], *unclaimed) if unclaimed else []
        for fault in sorted(lacking, key=lambda fault: len(hits[fault])):
            unclaimed = [hit for hit in unclaimed if hit not in spoiled]
            spoiled = diverging(bench, [fault], *unclaimed) if unclaimed else []
            hits[fault] += spoiled[:wanted - len(hits[fault])]
    for fault, found in hits.items():
        if len(found) < wanted:
            bench.report(f"{fault}: hits in {programs} programs", len(found))
    return {fault: found for fault, found in hits.items() if found}
