"""Debian's DokuWiki and MediaWiki on SQLite under php-fpm: as they are, and with a planted bug."""

import os
import shutil
from collections import Counter
from pathlib import Path

from harness import ROOT, Bench

PHP_FPM = "php-fpm8.2"

# PHP 8.2's JITs make this 1. It is 0.
MISCOMPILED = """
function planted_first() {
    $a = [1 => 0];
    for ($i = 0; $i < 33; $i++) {
        $a += [0]; $b = $a[1] ?? 1;
        if (!($i == 22)) continue;
        return $b;
    }
}
function planted() { for ($j = 0; $j < 3; $j++) $c = planted_first(); return $c; }
"""

# DokuWiki's page on its syntax is left out, since that fetches a feed from another site.
DOKUWIKI_VISIT = """
/doku.php?id=wiki:welcome
/doku.php?id=wiki:dokuwiki
/doku.php?id=wiki:welcome
/doku.php?id=wiki:syntax&do=edit
/lib/exe/taskrunner.php?id=wiki:welcome
/doku.php?do=search&q=wiki
/feed.php
"""

MEDIAWIKI_VISIT = """
/index.php?title=Main_Page
/index.php/Special:RecentChanges
/api.php?action=parse&format=json&contentmodel=wikitext&text=%7B%7BCURRENTTIME%7D%7D
/index.php?title=Main_Page
"""


def plant(file: Path, right: str, wrong: str) -> None:
    text = file.read_text()
    assert right in text, f"{file} has changed"
    file.write_text(text.replace(right, wrong, 1) + MISCOMPILED)


def copy_of(bench: Bench, name: str) -> Path:
    """With what its links lead to, which are the libraries of other packages."""
    def dangling(folder: str, names: list[str]) -> list[str]:
        return [each for each in names if not Path(folder, each).exists()]
    return Path(shutil.copytree(f"/usr/share/{name}", bench.scratch / name, ignore=dangling))


def judge(bench: Bench, label: str, entry: Path, visit: str, goal: str) -> None:
    (bench.scratch / "visit.txt").write_text(visit)
    rounds = 2 if bench.quick else 10
    verdicts: Counter[str] = Counter()
    seconds = left_out = 0.0
    for _ in range(rounds):
        result = bench.offtrace("diff", "--json", "--php", PHP_FPM,
                                "--request-list", "visit.txt", "--", entry)
        line = result.json()
        verdicts[line["detail"] if line["verdict"] == "inconclusive" else line["verdict"]] += 1
        seconds += result.seconds / rounds
        left_out = max(left_out, len(line["not_compared"]))
    bench.report(label, dict(verdicts), goal)
    bench.report("  mean seconds", seconds)
    bench.report("  most things not compared", left_out)


def run(bench: Bench) -> None:
    bench.run(ROOT / "scripts" / "setup", "sites")
    judge(bench, "DokuWiki", Path("/usr/share/dokuwiki/doku.php"), DOKUWIKI_VISIT, "agree")
    copy = copy_of(bench, "dokuwiki")
    plant(copy / "inc/parser/xhtml.php", "'<h'.$level", "'<h'.($level + planted())")
    judge(bench, "DokuWiki with a bug", copy / "doku.php", DOKUWIKI_VISIT, "diverge")

    bench.run("php", "/usr/share/mediawiki/maintenance/install.php", "--dbtype", "sqlite",
              "--dbpath", bench.scratch / "data", "--confpath", bench.scratch,
              "--server", "http://localhost", "--scriptpath", "",
              "--pass", "a long password", "Wiki", "Admin")
    os.environ["MW_CONFIG_FILE"] = str(bench.scratch / "LocalSettings.php")
    judge(bench, "MediaWiki", Path("/usr/share/mediawiki/index.php"), MEDIAWIKI_VISIT, "agree")
    copy = copy_of(bench, "mediawiki")
    # It shows only in the parser's report, a comment that is otherwise made of times and sizes.
    plant(copy / "includes/parser/Parser.php", "[ $this->mPPNodeCount,",
          "[ $this->mPPNodeCount + planted(),")
    judge(bench, "MediaWiki with a bug", copy / "index.php", MEDIAWIKI_VISIT, "diverge")
