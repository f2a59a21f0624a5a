"""Runs clang-tidy, and compiles each file alone, skipping the files that have passed before.

A file's key is a hash of the tool, its configuration, the compiler's command, and the text of the
file and of every project header that it reaches. The checkout's path is no part of it, so all
checkouts share one cache.

Most of the time goes to reading headers, so the files of a folder are first checked as one. Only
those that fail there are checked alone. That, like a unity build, hides a missing include, so each
file is also compiled by itself, on top of the system headers that all of its folder include.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

TIDY = "clang-tidy-14"
ROOT = Path(__file__).resolve().parents[1]
PLUGIN_SOURCE = ROOT / "ci" / "skip_system_headers.cpp"
PLUGIN_FLAGS = ("-std=c++17", "-isystem", "/usr/lib/llvm-14/include")
INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
SYSTEM_INCLUDE = re.compile(rb"^#include <.+>", re.MULTILINE)
FINDING = re.compile(r"^(.+?):(\d+):\d+: error: ", re.MULTILINE)
# A change of macros makes readability-duplicate-include forget the includes so far.
BETWEEN_FILES = b"\n#define OFFTRACE_NEXT_FILE\n#undef OFFTRACE_NEXT_FILE\n"


@dataclass
class Unit:
    source: Path
    flags: tuple[str, ...]


def read_units(builds: list[Path]) -> dict[Path, Unit]:
    units = {PLUGIN_SOURCE: Unit(PLUGIN_SOURCE, PLUGIN_FLAGS)}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source = Path(entry["file"]).resolve()
            words = shlex.split(entry["command"])
            # The compilers' own warnings are for the builds to report.
            flags = [word for word in words[1:words.index("-o")] if not word.startswith("-W")]
            units.setdefault(source, Unit(source, tuple(flags)))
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
    command = " ".join(unit.flags).replace(str(ROOT), "")
    digest = hashlib.sha256(tool + command.encode())
    for path in files_reached_from(unit.source):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def run_tidy(plugin: Path, unit: Unit) -> subprocess.CompletedProcess[str]:
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--load={plugin}",
               "--checks=offtrace-*", str(unit.source), "--", *unit.flags]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def build_plugin(plugin: Path) -> None:
    """Builds it, and makes sure that it hides no mistake of ours from the checks."""
    with tempfile.TemporaryDirectory(dir=plugin.parent) as folder:
        built, canary = Path(folder, plugin.name), Path(folder, "canary.cpp")
        subprocess.run(["clang++-14", *PLUGIN_FLAGS, "-shared", "-fPIC", PLUGIN_SOURCE,
                        "-o", built], check=True)
        canary.write_text("#include <string>\nbool f(std::string& s) { return s.size() == 0; }\n")
        if "container-size-empty" not in run_tidy(built, Unit(canary, ())).stdout:
            sys.exit(f"with {PLUGIN_SOURCE.name}, {TIDY} misses a deliberate mistake")
        built.replace(plugin)


def find_suspects(plugin: Path, group: list[Unit]) -> list[Unit]:
    """Checks the files as one, and returns those that may be to blame for a failure."""
    texts = [unit.source.read_bytes() + BETWEEN_FILES for unit in group]
    with tempfile.NamedTemporaryFile(suffix=".cpp") as joined:
        joined.write(b"".join(texts))
        joined.flush()
        done = run_tidy(plugin, Unit(Path(joined.name), group[0].flags))
    if done.returncode == 0:
        return []
    places = FINDING.findall(done.stdout)
    if {path for path, _ in places} != {joined.name} or "clang-diagnostic-error" in done.stdout:
        return group
    last_lines = list(accumulate(text.count(b"\n") for text in texts))
    return [group[index] for index in {bisect_left(last_lines, int(line)) for _, line in places}]


def passes_alone(plugin: Path, unit: Unit) -> bool:
    done = run_tidy(plugin, unit)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def compile_errors(group: list[Unit]) -> dict[Path, str]:
    common = set.intersection(*(
        {line for path in files_reached_from(unit.source)
         for line in SYSTEM_INCLUDE.findall(path.read_bytes())} for unit in group))
    compiler = ["clang++-14", "-w", *group[0].flags]
    with tempfile.TemporaryDirectory() as folder:
        header, precompiled = Path(folder, "common.h"), Path(folder, "common.pch")
        header.write_bytes(b"\n".join(sorted(common)))
        subprocess.run([*compiler, "-fpch-instantiate-templates", "-x", "c++-header", header,
                        "-o", precompiled], check=True)
        runs = {unit.source: subprocess.run(
            [*compiler, "-fsyntax-only", "-include-pch", precompiled, unit.source],
            capture_output=True, text=True, errors="replace") for unit in group}
    return {source: done.stderr for source, done in runs.items() if done.returncode != 0}


def all_pass(plugin: Path, group: list[Unit], stamps: dict[Path, Path]) -> bool:
    suspects = find_suspects(plugin, group) if len(group) > 1 else group
    passed = [unit for unit in group if unit not in suspects or passes_alone(plugin, unit)]
    for source, error in (compile_errors(passed) if len(group) > 1 and passed else {}).items():
        print(error, flush=True)
        passed = [unit for unit in passed if unit.source != source]
    for unit in passed:
        stamps[unit.source].touch()
    return passed == group


def group_by_folder(units: list[Unit]) -> list[list[Unit]]:
    groups: dict[tuple[Path, tuple[str, ...]], list[Unit]] = {}
    for unit in units:
        groups.setdefault((unit.source.parent, unit.flags), []).append(unit)
    return sorted(groups.values(), key=len, reverse=True)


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

    tool = subprocess.check_output([TIDY, "--version"]) + PLUGIN_SOURCE.read_bytes()
    plugin = options.cache / f"{hashlib.sha256(tool).hexdigest()}.so"
    options.cache.mkdir(parents=True, exist_ok=True)
    if not plugin.exists():
        build_plugin(plugin)

    tool += (ROOT / ".clang-tidy").read_bytes() + Path(__file__).read_bytes()
    stamps = {source: options.cache / key_of(units[source], tool)
              for source in sources if source in units}
    due = [units[source] for source, stamp in stamps.items() if not stamp.exists()]
    print(f"{len(due)} files to check, {len(stamps) - len(due)} passed before", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        groups = group_by_folder(due)
        results = list(pool.map(lambda group: all_pass(plugin, group, stamps), groups))
    return 0 if all(results) and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main())
