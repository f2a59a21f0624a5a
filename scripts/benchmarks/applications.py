"""What the benchmarks of whole applications share."""

from pathlib import Path
from typing import Any

from harness import ANY_STATUS, ROOT, Bench, Result

# Debian's libraries are older than PHP 8.5, which deprecates some of what they do.
SETTINGS = ["-d", "include_path=.:/usr/share/php", "-d", "error_reporting=24575"]


def install_libraries(bench: Bench) -> None:
    bench.run(ROOT / "scripts" / "setup", "applications")


def run_plain(bench: Bench, php: str, ini: dict[str, str], *command: object) -> Result:
    """As the user would, with their php.ini, which loads opcache where that is shared."""
    settings = [f"-d{name}={value}" for name, value in ini.items() if name != "zend_extension"]
    return bench.run("timeout", "-sKILL", 20, php, *SETTINGS, *settings, *command,
                     statuses=ANY_STATUS)


def stands_alone(bench: Bench, php: str, reduced: Any) -> bool:
    """Whether plain php gets it wrong, when it can read no file but those of the result."""
    script = bench.scratch / reduced["out"]
    alone = ["-n", f"-dopen_basedir={Path(script).parent}"]
    alone += [f"-d{name}={value}" for name, value in reduced["common_ini"].items()]
    settings = [f"-d{name}={value}" for name, value in reduced["ini"].items()]
    right = bench.run("timeout", "-sKILL", 20, php, *alone, script, statuses=ANY_STATUS)
    wrong = bench.run("timeout", "-sKILL", 20, php, *alone, *settings, script, statuses=ANY_STATUS)
    return right.status == 0 and (right.status, right.output) != (wrong.status, wrong.output)
