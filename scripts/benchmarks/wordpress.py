"""Debian's WordPress on MariaDB under php-fpm: a visit with a login, as it is and with a bug."""

import contextlib
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Bench, Result
from sites import MISCOMPILED, PHP_FPM, copy_of

DATABASE_PASSWORD = "hunter2-swordfish"
PASSWORD = "correct-horse-42"

# The last three keep it from calling home.
SETTINGS = f"""<?php
define('DB_NAME', 'shop');
define('DB_USER', 'shop');
define('DB_PASSWORD', '{DATABASE_PASSWORD}');
define('DB_HOST', 'localhost:' . dirname(__DIR__) . '/db/socket');
$table_prefix = 'wp_';
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
require_once ABSPATH . 'wp-settings.php';
"""

# It would also ask itself about its health, and send mail.
QUIET = """<?php
add_filter('pre_http_request', fn () => new WP_Error('offline', 'No calls home'));
add_filter('pre_wp_mail', '__return_true');
"""

INSTALL = f"""<?php
$_SERVER['HTTP_HOST'] = 'localhost';
define('WP_INSTALLING', true);
define('WP_SITEURL', 'http://localhost');
require 'wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Shop', 'admin', 'admin@example.org', true, '', '{PASSWORD}');
switch_theme('twentytwentyone');
"""

PLUGIN = f"""<?php
{MISCOMPILED}
add_action('admin_init', function () {{
    global $wpdb;
    $wpdb->insert('stock', ['level' => planted()]);
}});
"""

# WordPress refuses a comment that it has had before.
VISIT = f"""
/wp-login.php
POST /wp-login.php log=admin&pwd={PASSWORD}
/wp-admin/
/?page_id=2
/?s=hello
/?p=1
POST /wp-comments-post.php comment=Visit+number+{{}}
"""


class Site:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.socket = bench.scratch / "db" / "socket"
        self.folder = copy_of(bench, "wordpress")
        self.plugins = self.folder / "wp-content" / "mu-plugins"
        self.plugins.mkdir()
        (self.plugins / "quiet.php").write_text(QUIET)
        (self.folder / "wp-config.php").write_text(SETTINGS)
        (bench.scratch / "install.php").write_text(INSTALL)
        bench.run("php", "install.php")
        self.query("create table stock (level int)")
        self.visits = 0

    def query(self, sql: str) -> str:
        return self.bench.run("mariadb", "--no-defaults", "--socket", self.socket, "-uroot",
                              "--skip-column-names", "shop", "--execute", sql).output.strip()

    def visit(self, command: str, *options: object) -> Result:
        self.visits += 1
        (self.bench.scratch / "visit.txt").write_text(VISIT.format(self.visits))
        return self.bench.offtrace(command, *options, "--json", "--php", PHP_FPM,
                                   "--connect", self.socket, "--request-list", "visit.txt",
                                   "--", self.folder / "index.php")


@contextlib.contextmanager
def mariadb(folder: Path) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    with subprocess.Popen([ROOT / "tests/common/serve", "mariadb", folder, port]) as server:
        try:
            while not (folder / "ready").exists():
                assert server.poll() is None, (folder / "log").read_text()
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def as_it_is(bench: Bench, site: Site) -> None:
    results = [site.visit("diff") for _ in range(2 if bench.quick else 10)]
    lines = [each.json() for each in results]
    bench.report("verdicts", dict(Counter(each.get("detail", "agree") for each in lines)), "agree")
    bench.report("  mean seconds", sum(each.seconds for each in results) / len(results))
    bench.report("  most things not compared", max(len(each["not_compared"]) for each in lines))
    bench.report("  comments", site.query(
        "select count(*) from wp_comments where comment_content like 'Visit%'"), str(len(lines)))
    bench.report("  speed, the last time", lines[-1].get("speed"))
    soaked = site.visit("diff", "--soak", "1m" if bench.quick else "3m", "--workers", 2).json()
    bench.report("soaked", soaked.get("detail", "agree"))
    bench.report("  through", soaked.get("soak"))


def with_bug(bench: Bench, site: Site) -> None:
    (site.plugins / "stock.php").write_text(PLUGIN)
    result = site.visit("triage", "--out", "report")
    bench.report("with a bug: culprit", result.json()["culprits"][0]["function"], "planted_first")
    bench.report("  seconds for triage", result.seconds, "under 300")
    bench.report("  rows written", site.query("select count(*) from stock"), "1")
    files = sorted(bench.scratch.glob("report/findings/*/*"))
    bench.report("  files", [each.name for each in files if each.is_file()])
    bench.report("  with a password", sum(
        secret in each.read_text() for each in bench.scratch.glob("report/findings/**/*.*")
        for secret in (PASSWORD, DATABASE_PASSWORD)), "0")
    repro = next(each for each in files if each.name == "repro.php")
    bench.report("  repro.php alone", bench.offtrace(
        "diff", "--json", "--php", "php8.2", repro).json()["verdict"], "diverge")


def run(bench: Bench) -> None:
    bench.run(ROOT / "scripts" / "setup", "sites")
    with mariadb(bench.scratch / "db"):
        site = Site(bench)
        as_it_is(bench, site)
        with_bug(bench, site)
