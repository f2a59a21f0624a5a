"""Checks the rules of docs/architecture.md that the linker cannot.

- Within a folder, no subfolder is part of a circle of includes.
- No folder has more than 16 subjects. A header and its source file are one.
- The command line starts no run of its own.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

LAYERS = ("cli", "fuzz", "triage", "reducers", "harness", "support")
MOST_SUBJECTS = 16
# Each file of these is one more of a kind, so a reader needs no overview of them.
COLLECTIONS = ("cli/commands", "fuzz/generator", "fuzz/mutators", "reducers/passes", "support")
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
STARTS_RUN = re.compile(r"\b(Oracle|admit|run_process|Pipeline)\b|(\.|->)(run\([^)]|judge\()")

Sources = dict[Path, str]


def find_circles(sources: Sources) -> list[str]:
    # An include is an edge in the innermost folder that holds both files.
    graphs: dict[Path, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path, text in sources.items():
        for included in map(Path, INCLUDE.findall(text)):
            folder = next(each for each in path.parents if each in included.parents)
            user, used = (each.relative_to(folder).parts[0] for each in (path, included))
            if Path(user).stem != Path(used).stem:
                graphs[folder][Path(user).stem].add(Path(used).stem)

    problems = []
    for folder, graph in graphs.items():
        for subfolder in {path.relative_to(folder).parts[0] for path in sources
                          if folder in path.parent.parents}:
            ways = {used: [subfolder, used] for used in graph[subfolder]}
            waiting = list(ways)
            for user in waiting:
                for used in graph[user] - ways.keys():
                    ways[used] = [*ways[user], used]
                    waiting.append(used)
            if subfolder in ways:
                problems.append(f"{folder}/ has a circle: {' includes '.join(ways[subfolder])}")
    return problems


def find_crowds(sources: Sources) -> list[str]:
    subjects = defaultdict(set)
    for path in sources:
        subjects[path.parent].add(path.stem)
    return [f"{folder}/ has {len(names)} subjects, and may have {MOST_SUBJECTS}"
            for folder, names in subjects.items()
            if len(names) > MOST_SUBJECTS and str(folder) not in COLLECTIONS]


def find_runs_in_cli(sources: Sources) -> list[str]:
    return [f"{path} starts a run of its own: {found.group()}"
            for path, text in sources.items()
            if path.parts[0] == "cli" and (found := STARTS_RUN.search(text))]


def find_problems(sources: Sources) -> list[str]:
    return find_circles(sources) + find_crowds(sources) + find_runs_in_cli(sources)


def main() -> None:
    broken = {Path("cli/a/one.h"): '#include "cli/b/0.h"\nOracle',
              **{Path(f"cli/b/{name}.h"): '#include "cli/a/one.h"' for name in range(17)}}
    if len(find_problems(broken)) != 4:
        sys.exit("layout.py misses a deliberate mistake")

    root = Path(__file__).resolve().parents[1]
    sources = {path.relative_to(root): path.read_text()
               for layer in LAYERS for path in (root / layer).rglob("*")
               if path.suffix in (".h", ".cpp")}
    if problems := find_problems(sources):
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
