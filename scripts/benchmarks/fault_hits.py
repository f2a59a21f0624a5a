"""Generated programs that one built-in fault makes diverge: ground truth for other benchmarks."""

from pathlib import Path

from harness import Bench

BATCH = 200


def fault_flags(faults: list[str]) -> list[str]:
    return ["--checkers", "off"] + [word for fault in faults for word in ("--fault", fault)]


def diverging(bench: Bench, faults: list[str], *paths: Path) -> list[Path]:
    results = bench.offtrace("diff", *paths, *fault_flags(faults), "--json").json_lines()
    return [Path(result["file"]) for result in results if result["verdict"] == "diverge"]


def collect_hits(bench: Bench, wanted: int, most_programs: int) -> dict[str, list[Path]]:
    """Hits of each fault that needs no checker. No program serves two faults."""
    faults = [each["name"] for each in bench.offtrace("faults", "--json").json()
              if not each["needs_checker"]]
    hits: dict[str, list[Path]] = {}
    for number, fault in enumerate(faults):
        found: list[Path] = []
        for first in range(0, most_programs, BATCH):
            folder = bench.scratch / "programs" / fault / str(first)
            bench.offtrace("gen", "--seed", number * most_programs + first, "--count", BATCH,
                           "--out", folder)
            found += diverging(bench, [fault], folder)
            if len(found) >= wanted:
                break
        # What diverges with no fault on is a bug of the engine, and has no known cause.
        spoiled = diverging(bench, [], *found) if found else []
        hits[fault] = [hit for hit in found if hit not in spoiled][:wanted]
        if len(hits[fault]) < wanted:
            bench.report(f"{fault}: hits in {most_programs} programs", len(hits[fault]))
    return {fault: found for fault, found in hits.items() if found}
