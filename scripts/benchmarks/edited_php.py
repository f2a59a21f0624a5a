"""Builds PHP 8.4 with real fixes or planted mistakes from truth/, whose README has their format.

Run as a script, it builds the changes that are named, and prints the path of that php.
"""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TRUTH = Path(__file__).with_name("truth")
PRODUCTS = ("sapi/cli/php", "modules/opcache.so")


@dataclass(frozen=True)
class Edit:
    """Replaces `find`: the first one in the function that follows each of `after` in turn."""

    file: str
    function: str
    find: str
    replace: str
    after: tuple[str, ...] = ()

    def span_in(self, source: str) -> tuple[int, int]:
        # A file such as ir_fold.h is a part of a function that starts in another.
        definition = re.search(rf"^\w[^;{{}}=]*\b{self.function}\([^;{{]*\{{", source, re.M)
        start = end = definition.end() if definition else 0
        limit = source.index("\n}", end) if definition else len(source)
        for tokens in (*self.after, self.find):
            pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", tokens)))
            match = re.compile(pattern).search(source, end, limit)
            if match is None:
                raise ValueError(f"{self.function} in {self.file} has no {tokens!r} there")
            start, end = match.span()
        return start, end


@dataclass(frozen=True)
class Change:
    name: str
    is_fix: bool
    is_held_out: bool
    edits: tuple[Edit, ...]
    area: str = ""  # of a mistake


@cache
def changes() -> dict[str, Change]:
    """Each file is in fixes/ or in mistakes/, and held-out.toml has those kept out of tuning."""
    return {name: Change(name, file.parent.name == "fixes", file.stem == "held-out",
                         tuple(Edit(**edit | {"after": tuple(edit.get("after", ()))})
                               for edit in entry["edits"]), entry.get("area", ""))
            for file in sorted(TRUTH.glob("*/*.toml"))
            for name, entry in tomllib.loads(file.read_text()).items()}


def mistakes_for(is_quick: bool) -> list[Change]:
    """A quick run takes those on which the work was tuned, and a full one the others."""
    return [each for each in changes().values() if not each.is_fix and each.is_held_out != is_quick]


@cache
def plain_tree() -> Path:
    php = subprocess.check_output([TRUTH.parents[1] / "get-php", "8.4", "--build", "debug"])
    return Path(php.decode().strip()).parents[2]


def source_of(file: str) -> str:
    return (plain_tree() / file).read_text()


def edited_source(file: str, edits: Iterable[Edit]) -> str:
    source = source_of(file)
    placed = sorted((edit.span_in(source), edit.replace) for edit in edits if edit.file == file)
    for (start, end), text in reversed(placed):
        source = source[:start] + text + source[end:]
    return source


def make_in_layer(layer: Path, work: Path) -> None:
    """The tree knows its own path, so the layer is laid over it, where only `make` sees that."""
    script = ('mount -t overlay -o "lowerdir=$0,upperdir=$1,workdir=$2" none "$0"; '
              'make -C "$0" cli build-modules')
    done = subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-ec", script,
                           plain_tree(), layer, work], capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(f"PHP does not build with these edits:\n{done.stderr[-3000:]}")


def build(chosen: Iterable[Change]) -> str:
    """Gives the path of a debug build with these changes, which is cached."""
    edits = [edit for change in chosen for edit in change.edits]
    sources = {file: edited_source(file, edits) for file in sorted({edit.file for edit in edits})}
    if not sources:
        return str(plain_tree() / PRODUCTS[0])
    name = hashlib.md5(repr(sources).encode()).hexdigest()
    folder = plain_tree().with_name("php-8.4-edited") / name
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            layer, work, result = (Path(scratch, each) for each in ("layer", "work", "result"))
            work.mkdir()
            for file, text in sources.items():
                (layer / file).parent.mkdir(parents=True, exist_ok=True)
                (layer / file).write_text(text)
            make_in_layer(layer, work)
            for file in PRODUCTS:
                (result / file).parent.mkdir(parents=True)
                # A link would look like a change to a campaign that runs on the plain build.
                home = layer if (layer / file).exists() else plain_tree()
                shutil.copy2(home / file, result / file)
            shutil.move(result, folder)
    return str(folder / PRODUCTS[0])


if __name__ == "__main__":
    print(build(changes()[name] for name in sys.argv[1:]))
