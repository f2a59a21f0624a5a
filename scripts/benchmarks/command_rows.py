"""The rows of the benchmark `commands`: a command line each, and the input that grows."""

from collections.abc import Callable
from dataclasses import dataclass

import command_inputs as inputs
from command_inputs import FAULT, Place
from sites import PHP_FPM

GROWTH = 10


@dataclass
class Row:
    size: int  # of the small input, or 0 if it takes none
    what: str  # that size counts
    prepare: Callable[[Place], None]
    line: str  # which may name {size}, {php} for PHP 8.5.9, and {here} for its folder
    status: int = 0  # that it ends with when it has done its job
    learns_first: bool = False  # its first run on a build fills the cache, and does not count
    # To load all that the machine has costs each start of php a tenth of a second, which would
    # hide how the rest grows.
    loads_extensions: bool = False
    goal_for_each: float | None = None  # in seconds

    @property
    def label(self) -> str:
        sizes = f": {self.size} and {GROWTH * self.size} {self.what}"
        return self.command + (sizes if self.size else "")

    @property
    def words(self) -> list[str]:
        return self.line.split()

    @property
    def command(self) -> str:
        return self.words[0]

    @property
    def options(self) -> set[str]:
        return {word for word in self.words if word.startswith("--") and word != "--"}


SERVER = "--connect {here}/echo.socket"
SITE = f"--php {PHP_FPM} {SERVER} --pool pool.conf --modes tracing --jobs 1"
VISIT = f"{SITE} --workers 2 --request-list visit.txt -- index.php"
SOAK = f"--soak {{size}}ms {VISIT}"
APPLICATION = "--php php8.2 --jobs 1 -- main.php"

ROWS = [
    Row(1000, "functions", inputs.long_script, "run long.php"),
    Row(1000, "functions, on PHP", inputs.long_script, "run long.php --php {php}"),
    Row(1000, "functions", inputs.long_script, "fmt long.php"),
    Row(300, "programs", inputs.nothing, "gen --count {size} --out programs"),
    Row(0, "", inputs.nothing, "faults"),
    Row(0, "", inputs.nothing, "doctor --php {php}"),

    Row(50, "programs", inputs.programs, "diff programs --junit diff.xml --jobs 1"),
    Row(10, "tests, on PHP", inputs.tests, "diff tests --php {php} --jobs 1"),
    Row(500, "functions", inputs.long_faulty_script, f"diff long.php {FAULT}", status=1),
    Row(5000, "lines, some wrong", inputs.long_wrong_output, "diff --php php8.2 -- long.php",
        status=1),
    Row(5000, "lines, some noisy", inputs.long_noisy_output, "diff --php {php} -- long.php"),
    Row(100, "written files", inputs.file_writer, "diff --php {php} -- write.php"),
    Row(30, "files of an application", inputs.application, f"diff --modes all {APPLICATION}"),
    Row(500, "queries", inputs.talker, f"diff --php php8.2 {SERVER} -- talk.php"),
    Row(30, "requests", inputs.site, f"diff {VISIT}"),
    Row(30, "requests of a .har", inputs.site,
        f"diff {SITE} --request-list visit.har -- index.php"),
    Row(2, "workers", inputs.small_site,
        f"diff {SITE} --workers {{size}} --request-list visit.txt -- index.php"),
    Row(100, "settings of a pool", inputs.site_with_long_pool, f"diff {VISIT}"),
    Row(300, "ms of soaking", inputs.small_site, f"diff {SOAK}"),

    Row(10, "files of an application", inputs.faulty_application,
        f"blame --out blame {APPLICATION}", status=1),
    Row(10, "requests", inputs.faulty_site, f"blame --out blame {VISIT}", status=1),
    Row(300, "ms of soaking", inputs.small_site, f"blame --out blame {SOAK}"),

    Row(200, "functions", inputs.long_faulty_script,
        f"reduce long.php --out small.php --jobs 1 {FAULT}"),
    Row(200, "functions, by a script", inputs.long_faulty_script,
        "reduce long.php --out small.php --jobs 1 --test ./interesting.sh"),
    Row(10, "files of an application", inputs.faulty_application,
        f"reduce --out small.php {APPLICATION}", loads_extensions=True),
    Row(10, "requests", inputs.faulty_site, f"reduce --out small.php {VISIT}"),
    Row(300, "ms of soaking", inputs.small_site, f"reduce --out small.php {SOAK}", status=3),

    Row(10, "hits of one fault", inputs.hits, f"triage hits --out hunt --jobs 1 {FAULT}",
        status=1, goal_for_each=0.01),
    Row(100, "findings, and a hit for every 50", inputs.findings_and_hits,
        f"triage hits --out hunt --jobs 1 {FAULT}", status=1),
    Row(10, "requests", inputs.faulty_site, f"triage --out hunt {VISIT}", status=1,
        learns_first=True),
    Row(300, "ms of soaking", inputs.small_site, f"triage --out hunt {SOAK}"),

    Row(30, "findings", inputs.findings, f"recheck hunt --jobs 1 {FAULT}"),
    Row(30, "fixed findings", inputs.findings, "recheck hunt --jobs 1"),
    Row(100, "findings", inputs.findings, "report hunt"),
    Row(100, "findings with flips", inputs.findings_with_flips, "report hunt"),
    Row(100, "fixed findings", inputs.fixed_findings, "report hunt"),
    Row(100, "findings", inputs.findings, "merge hunt --out joined"),
    Row(100, "findings with flips", inputs.findings_with_flips, "merge hunt --out joined"),
    Row(150, "programs of a campaign", inputs.campaign, "merge hunt --out joined"),

    Row(150, "programs", inputs.nothing, "fuzz --out hunt --seed 1 --runs {size} --jobs 1"),
    Row(30, "programs, on PHP", inputs.nothing,
        "fuzz --out hunt --seed 1 --runs {size} --jobs 1 --reduce off --php {php}"),
    Row(2, "programs, on PHP, with findings", inputs.nothing,
        "fuzz --out hunt --seed 1 --runs {size} --jobs 1 --fail-on introduced --php {php}",
        learns_first=True),
    Row(100, "seeds", inputs.tests, "fuzz --out hunt --seed 1 --runs 20 --jobs 1 --seeds tests"),
    Row(100, "findings to resume", inputs.findings,
        f"fuzz --out hunt --seed 1 --runs 20 --jobs 1 --fail-on new {FAULT}"),
    Row(10, "programs", inputs.programs, "coverage programs --php {php} --jobs 1"),
    Row(100, "tests", inputs.tests, "replay tests --junit replay.xml --jobs 1"),
    Row(20, "tests, on PHP", inputs.tests, "replay tests --php {php} --jobs 1"),
]
