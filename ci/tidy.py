"""Runs clang-tidy on every core, skipping the files that it has passed before.

A file's key is a hash of the tool, its configuration, the compiler's command, and the text of the
file and of every project header that it reaches. The checkout's path is no part of it, so all
checkouts share one cache.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-14"
ROOT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)


@dataclass
class Unit:
    source: Path
    build: Path
    command: str


def read_units(builds: list[Path]) -> dict[Path, Unit]:
    units: dict[Path, Unit] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source = Path(entry["file"]).resolve()
            units.setdefault(source, Unit(source, build, entry["command"]))
    return units


def files_reached_from(source: Path) -> list[Path]:
    reached = [source]
    for path in reached:
        for name in INCLUDE.findall(path.read_bytes()):
            for folder in (path.parent, ROOT):
                header = (folder / name.decode()).resolve()
                if header.is_file() and header not in reached:
                    reached.append(header)
    return reached


def key_of(unit: Unit, tool: bytes) -> str:
    command = unit.command.replace(str(ROOT), "").replace(" -Werror", "")
    digest = hashlib.sha256(tool + command.encode())
    for path in files_reached_from(unit.source):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def passes(unit: Unit, stamp: Path) -> bool:
    done = subprocess.run([TIDY, "--quiet", "-p", str(unit.build), str(unit.source)],
                          capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--build", type=Path, action="append", required=True)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()

    units = read_units(options.build)
    sources = [path.resolve() for path in options.files if path.suffix == ".cpp"]
    unbuilt = [source for source in sources if source not in units]
    for source in unbuilt:
        print(f"{source}: no preset builds this file")

    tool = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    options.cache.mkdir(parents=True, exist_ok=True)
    stamps = {source: options.cache / key_of(units[source], tool)
              for source in sources if source in units}
    due = [source for source, stamp in stamps.items() if not stamp.exists()]
    print(f"{len(due)} files to check, {len(stamps) - len(due)} passed before", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: passes(units[source], stamps[source]), due))
    return 0 if all(results) and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main())
