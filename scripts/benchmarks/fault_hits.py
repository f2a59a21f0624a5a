"""Generated programs that one built-in fault makes diverge: ground truth for other benchmarks."""

from pathlib import Path

from harness import Bench

BATCH = 250


def fault_flags(faults: list[str]) -> list[str]:
    return ["--checkers", "off"] + [word for fault in faults for word in ("--fault", fault)]


def diverging(bench: Bench, faults: list[str], *paths: Path) -> list[Path]:
    results = bench.offtrace("diff", *paths, *fault_flags(faults), "--json").json_lines()
    return [Path(result["file"]) for result in results if result["verdict"] == "diverge"]


def collect_hits(bench: Bench, wanted: int, most_programs: int) -> dict[str, list[Path]]:
    """Hits of each fault that needs no checker."""
    faults = [each["name"] for each in bench.offtrace("faults", "--json").json()
              if not each["needs_checker"]]
    hits: dict[str, list[Path]] = {}
    for number, fault in enumerate(faults):
        folder = bench.scratch / "campaigns" / fault
        found: list[Path] = []
        for _ in range(0, most_programs, BATCH):
            bench.offtrace("fuzz", "--out", folder, "--seed", number, "--runs", BATCH, "--jobs", 1,
                           "--reduce", "off", *fault_flags([fault]))
            found = sorted((folder / "hits").glob("*"))[:wanted]
            if len(found) == wanted:
                break
        # What diverges with no fault on is a bug of the engine, and has no known cause.
        spoiled = diverging(bench, [], *found) if found else []
        hits[fault] = [hit for hit in found if hit not in spoiled]
        if len(hits[fault]) < wanted:
            bench.report(f"{fault}: hits in {most_programs} programs", len(hits[fault]))
    return {fault: found for fault, found in hits.items() if found}
