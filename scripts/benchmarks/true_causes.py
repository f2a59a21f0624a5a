"""Asks plain php which of the real fixes and planted mistakes a test belongs to."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from edited_php import Change, build

Truth = dict[Path, set[str]]  # the causes of each test


@cache
def behaviour(php: str, test: Path, has_opcache: bool) -> tuple[int, str, str]:
    """With the settings and the files that the test has."""
    parts = re.split(r"^--([A-Z]+)--\n", test.read_text(errors="surrogateescape"), flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2]))
    record = sections.get("DESCRIPTION", "")
    given = json.loads(record)["given"] if record.startswith("{") else {}
    settings = [f"-d{line}" for line in sections.get("INI", "").splitlines()
                if not line.startswith("zend_extension")]
    opcache = [f"-dzend_extension={Path(php).parents[2]}/modules/opcache.so"] * has_opcache
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (given.get("files", {}) | {"program.php": sections["FILE"]}).items():
            Path(folder, name).write_text(str(text), errors="surrogateescape")
        done = subprocess.run(["prlimit", "--cpu=1", "timeout", "-sKILL", "20", php, "-n",
                               "--repeat", str(given.get("requests", 1)), *opcache, *settings,
                               "program.php"], cwd=folder, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
    return done.returncode, done.stdout.replace(folder, ""), done.stderr.replace(folder, "")


def wrong_with(applied: list[Change], tests: list[Path]) -> list[Path]:
    """No change touches the interpreter, so the plain build gives the reference for all."""
    plain, edited = build([]), build(applied)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        are_wrong = pool.map(
            lambda test: behaviour(edited, test, True) != behaviour(plain, test, False), tests)
        return [test for test, is_wrong in zip(tests, are_wrong) if is_wrong]


def find_truth(chosen: list[Change], tests: list[Path]) -> Truth:
    """A test has a cause if that one change alone turns it from wrong to right, or the reverse."""
    truth: Truth = {}
    for change in chosen:
        wrong = set(wrong_with([change], tests))
        for test in tests:
            if (test in wrong) != change.is_fix:
                truth.setdefault(test, set()).add(change.name)
    return truth


def fixed_by_any(fixes: list[Change], tests: list[Path]) -> Truth:
    """One build with all the fixes spares most tests the builds with one each."""
    live = wrong_with([], tests)
    unfixed = set(wrong_with(fixes, live))
    return find_truth(fixes, [test for test in live if test not in unfixed])


def hits_of(mistake: Change, campaign: Path) -> list[Path]:
    """Those of a campaign on its build that are its own, and no bug that PHP has anyway."""
    hits = wrong_with([mistake], sorted((campaign / "hits").glob("*.phpt")))
    live = set(wrong_with([], hits))
    return [hit for hit in hits if hit not in live]
