"""Inputs of any size, for the rows of the benchmark `commands`."""

import contextlib
import json
import random
import shutil
import socketserver
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from harness import ROOT, Bench
from sites import MISCOMPILED

FAULT = "--fault stale-flags --checkers off"
FAULTY_TEST = ROOT / "corpus" / "faults" / "stale-flags.phpt"


@cache
def installed_php() -> str:
    return Bench(ROOT, False, None).php()


@dataclass
class Place:
    """An empty folder, in which one row runs at one size."""

    bench: Bench
    offtrace: Path
    store: Path  # for inputs that are dear to make, and that rows share
    size: int

    def fill_in(self, word: str) -> str:
        return word.format(size=self.size, php=installed_php(), here=self.bench.scratch)

    def write(self, name: str, text: str) -> None:
        file = self.bench.scratch / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def run(self, line: str) -> None:
        self.bench.run(self.offtrace, *map(self.fill_in, line.split()), statuses=(0, 1))


@contextlib.contextmanager
def echo_server(socket: Path) -> Iterator[None]:
    """Stands in for a database, and answers each line with itself."""
    class Echo(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            for line in self.rfile:
                self.wfile.write(line)

    with socketserver.ThreadingUnixStreamServer(str(socket), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield
        finally:
            server.shutdown()


def nothing(place: Place) -> None:
    pass


# Scripts


def functions(numbers: range) -> str:
    return "".join(f"function step{n}($x) {{ for ($i = 0; $i < 3; $i++) "
                   f"{{ $x = ($x * 31 + {n}) % 1009; }} return $x; }}\n" for n in numbers)


def calls(numbers: range) -> str:
    return "".join(f"echo step{n}({n}), \"\\n\";\n" for n in numbers)


def faulty_code() -> str:
    """What FAULT gets wrong."""
    return FAULTY_TEST.read_text().partition("<?php")[2].partition("--EXPECT--")[0]


def long_script(place: Place) -> None:
    place.write("long.php", "<?php\n" + functions(range(place.size)) + calls(range(place.size)))


def long_faulty_script(place: Place) -> None:
    half = place.size // 2
    place.write("long.php", "<?php\n" + functions(range(place.size)) + calls(range(half))
                + faulty_code() + calls(range(half, place.size)))
    place.write("interesting.sh", "#!/bin/sh\ngrep -q tally long.php\n")
    (place.bench.scratch / "interesting.sh").chmod(0o755)


def long_wrong_output(place: Place) -> None:
    place.write("long.php", f"<?php {MISCOMPILED} for ($n = 0; $n < {place.size}; $n++) "
                'echo "line $n is ", $n % 50 == 49 ? planted() : 0, "\\n";')


def long_noisy_output(place: Place) -> None:
    place.write("long.php", f"<?php for ($n = 0; $n < {place.size}; $n++) "
                'echo "line $n is ", $n % 50 ? $n * 3 : "at " . '
                'crc32(file_get_contents("/proc/sys/kernel/random/uuid")), "\\n";')


def file_writer(place: Place) -> None:
    place.write("write.php", f"<?php for ($n = 0; $n < {place.size}; $n++) "
                'file_put_contents(__DIR__ . "/file$n.txt", "line $n\\n");')


def programs(place: Place) -> None:
    place.run("gen --seed 5000 --count {size} --out programs")


def tests(place: Place) -> None:
    for n in range(place.size):
        place.write(f"tests/{n}.phpt",
                    f"--TEST--\nSum {n}\n--FILE--\n<?php for ($i = $s = 0; $i < 200; $i++) "
                    f"$s += $i + {n}; echo $s;\n--EXPECTF--\n%d00\n")


# Applications and sites

ASK = """
function ask($question) {
    static $server;
    $server ??= stream_socket_client('unix://' . __DIR__ . '/echo.socket');
    fwrite($server, "$question\\n");
    return fgets($server);
}
"""


def application(place: Place) -> None:
    """It has ten functions in each file."""
    main = "<?php\n"
    for file in range(place.size):
        numbers = range(10 * file, 10 * file + 10)
        place.write(f"lib/{file}.php", "<?php\n" + functions(numbers))
        main += f"require __DIR__ . '/lib/{file}.php';\n" + calls(numbers)
    place.write("main.php", main)


def faulty_application(place: Place) -> None:
    application(place)
    place.write("lib/planted.php", f"<?php {MISCOMPILED}")
    with (place.bench.scratch / "main.php").open("a") as main:
        main.write("require __DIR__ . '/lib/planted.php';\necho planted();\n")


def talker(place: Place) -> None:
    place.write("talk.php",
                f"<?php {ASK} for ($n = 0; $n < {place.size}; $n++) echo ask(\"select $n\");")


def write_site(place: Place, requests: int, last_line: str = "", settings: int = 1) -> None:
    place.write("lib.php", f"<?php {ASK} {MISCOMPILED} {functions(range(10))}")
    place.write("index.php", "<?php require __DIR__ . '/lib.php';\n"
                f"echo ask('select ' . ($_GET['page'] ?? 0));\n{calls(range(10))}{last_line}\n")
    pages = [f"/index.php?page={n}" for n in range(requests - 1)] + ["/index.php?last=1"]
    place.write("visit.txt", "\n".join(pages) + "\n")
    entries = [{"request": {"method": "GET", "url": f"http://localhost{page}", "headers": []},
                "response": {"status": 200, "headers": [], "content": {"mimeType": "text/html"}}}
               for page in pages]
    place.write("visit.har", json.dumps({"log": {"entries": entries}}))
    place.write("pool.conf", "[www]\nphp_admin_value[memory_limit] = 256M\n"
                + "".join(f"env[SETTING_{n}] = value{n}\n" for n in range(settings)))


def site(place: Place) -> None:
    write_site(place, place.size)


def small_site(place: Place) -> None:
    write_site(place, 20)


def site_with_long_pool(place: Place) -> None:
    write_site(place, 5, settings=place.size)


def faulty_site(place: Place) -> None:
    write_site(place, place.size, "if (isset($_GET['last'])) echo planted();")


# Hits and findings


def hits(place: Place) -> None:
    """Generated programs, no two alike, that one fault gets wrong."""
    found = place.store.parent / "hits" / "hits"
    while len(list(found.glob("*"))) < place.size:
        place.run(f"fuzz --out {found.parent} --seed 32 --runs 2000 --guided off --reduce off "
                  + FAULT)
    (place.bench.scratch / "hits").mkdir()
    for hit in sorted(found.glob("*"))[:place.size]:
        shutil.copy(hit, place.bench.scratch / "hits")


def vary_signature(signature: Any, number: int, with_flips: bool) -> None:
    """Gives it evidence of its own. As in real folders, some of that is common to many causes."""
    draw = random.Random(number)
    places = list(dict.fromkeys(int(5000 * draw.random() ** 2) for _ in range(20)))
    signature["traits"] = {f"({each:08x})": draw.uniform(0.5, 2.5) for each in places}
    signature["traits"]["(any)"] = 5
    if with_flips:
        flips = [[f"zend_jit_function_{each // 20}:{each % 20}/20+", 9 * 0.9 ** rank, 0.01]
                 for rank, each in enumerate(places)]
        signature["cures"] = {"code_id": "0", "near_misses": "[]",
                              "found": json.dumps([[*flip, flip[0], False] for flip in flips])}


def write_findings(place: Place, with_flips: bool = False, are_fixed: bool = False) -> None:
    """Copies of one real finding, each with a program and a cause of its own."""
    template = place.store / "one-finding"
    if not template.exists():
        place.run(f"triage {FAULTY_TEST} --out {template} {FAULT}")
    original = next((template / "findings").iterdir())
    for number in range(place.size):
        name = f"output-{number:08x}"
        folder = Path(shutil.copytree(original, place.bench.scratch / "hunt" / "findings" / name))
        finding = json.loads((folder / "finding.json").read_text())
        finding["id"] = name
        vary_signature(finding["signature"], number, with_flips)
        if are_fixed:
            finding["checks"].append(finding["checks"][0] | {"options": "", "status": "fixed"})
        (folder / "finding.json").write_text(json.dumps(finding, indent=2))
        with (folder / "repro.php").open("a") as program:
            program.write(f"$number = {number};\n")


def findings(place: Place) -> None:
    write_findings(place)


def findings_with_flips(place: Place) -> None:
    write_findings(place, with_flips=True)


def fixed_findings(place: Place) -> None:
    write_findings(place, are_fixed=True)


def findings_and_hits(place: Place) -> None:
    """There is one hit for every 50 findings."""
    write_findings(place)
    hits(Place(place.bench, place.offtrace, place.store, place.size // 50))


def campaign(place: Place) -> None:
    made = place.store / f"campaign-{place.size}"
    if not made.exists():
        place.run(f"fuzz --out {made} --seed 1 --runs {{size}} --jobs 1")
    shutil.copytree(made, place.bench.scratch / "hunt")
