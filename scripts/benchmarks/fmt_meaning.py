"""Whether `fmt` keeps PHP 8.5.9's opcodes and is idempotent, on language tests and libraries."""

import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, Bench, Skip

PACKAGES = """phpunit composer php-twig php-parser php-monolog php-doctrine-orm php-doctrine-dbal
php-symfony-console php-symfony-http-kernel php-symfony-dependency-injection php-symfony-form
php-symfony-validator php-tcpdf smarty4 php-league-commonmark php-phpseclib3""".split()

# A child for each file, so that no file sees another's declarations.
DUMP_OPCODES = r"""
foreach (glob("$argv[1]/*.php") as $file) {
    fwrite(STDERR, "\n@file " . basename($file) . "\n");
    if (pcntl_fork() === 0) {
        try { opcache_compile_file($file); } catch (Throwable) {}
        posix_kill(getmypid(), SIGKILL);
    }
    pcntl_wait($status);
}"""


def opcodes(bench: Bench, php: str, folder: str) -> dict[str, str]:
    """The unoptimized opcodes of each file in the folder, without paths and line numbers."""
    dump = bench.run(php, "-n", "-derror_reporting=0", "-dshort_open_tag=0",
                     "-dopcache.enable_cli=1", "-dopcache.file_update_protection=0",
                     "-dopcache.memory_consumption=512", "-dopcache.opt_debug_level=0x10000",
                     "-r", DUMP_OPCODES, folder).errors
    dump = dump.replace(str(bench.scratch / folder), "")
    dump = re.sub(r"(/\d+\.php):\d+(-\d+|\$[0-9a-f]+)?", r"\1", dump)
    dump = re.sub(r"\(\):\d+}|(?<=\}):\d+}", "}", dump)
    parts = re.split(r"\n@file (\S+)\n", dump)
    return dict(zip(parts[1::2], parts[2::2]))


def formatted(source: bytes, *flags: str) -> bytes | None:
    done = subprocess.run([BUILD / "offtrace", "fmt", *flags, "-"], input=source,
                          capture_output=True)
    return done.stdout if done.returncode == 0 else None


def measure(bench: Bench, title: str, sources: dict[Path, bytes]) -> None:
    php = bench.php()
    for folder in ("before", "after"):
        shutil.rmtree(bench.scratch / folder, ignore_errors=True)
        (bench.scratch / folder).mkdir()
    paths, unsteady = {}, []
    for number, (path, source) in enumerate(sources.items()):
        # This constant is a line number, which formatting is free to change.
        source = source.replace(b"__LINE__", b"__FILE__")
        name = f"{number}.php"
        paths[name] = path
        (bench.scratch / "before" / name).write_bytes(source)
        once = formatted(source)
        if once is None:
            continue
        (bench.scratch / "after" / name).write_bytes(once)
        if formatted(once) != once:
            unsteady.append(path)
    before, after = opcodes(bench, php, "before"), opcodes(bench, php, "after")
    compiled = [name for name in paths if before[name]]
    changed = [paths[name] for name in compiled if after.get(name) != before[name]]
    bench.report(f"{title}: files", len(paths))
    bench.report(f"{title}: that PHP compiles", len(compiled))
    bench.report(f"{title}: of those, refused or with other opcodes", len(changed), "0")
    bench.report(f"{title}: changed by a second fmt", len(unsteady), "0")
    for path in (changed + unsteady)[:20]:
        bench.report("  failed", path)


def program_of(test: Path) -> bytes:
    section = re.search(rb"(?ms)^--FILE--\r?\n(.*?)^--[A-Z_]+--", test.read_bytes())
    return section[1] if section else test.read_bytes()


def run(bench: Bench) -> None:
    tests = sorted(bench.shared("conformance").rglob("*.phpt"))
    measure(bench, "language tests", {test: program_of(test) for test in tests})
    if shutil.which("apt-get") is None:
        raise Skip("the libraries come from Debian's packages")
    bench.run("apt-get", "download", *PACKAGES[:3 if bench.quick else None])
    for package in bench.scratch.glob("*.deb"):
        bench.run("dpkg-deb", "--extract", package, "libraries")
    files = [file for file in sorted((bench.scratch / "libraries").rglob("*.php"))
             if file.is_file() and not file.is_symlink()]
    measure(bench, "libraries", {file.relative_to(bench.scratch): file.read_bytes()
                                 for file in files})
