<?php
// Cuts lines of a log into fields, and counts them in objects that a table holds.
final class Statistics {
    public int $requests = 0;
    public int $bytes = 0;
    public array $statuses = [];
    public function add(int $status, int $bytes): void {
        $this->requests++;
        $this->bytes += $bytes;
        $this->statuses[$status] = ($this->statuses[$status] ?? 0) + 1;
    }
}
function parse_line(string $line): array {
    $open = strpos($line, '"');
    $close = strpos($line, '"', $open + 1);
    [$method, $path] = explode(" ", substr($line, $open + 1, $close - $open - 1));
    $query = strpos($path, "?");
    return ["method" => strtolower($method), "path" => $query === false ? $path : substr($path, 0, $query),
            "status" => (int) substr($line, $close + 2, 3), "bytes" => (int) substr($line, $close + 6)];
}

$lines = [];
for ($n = 0; $n < 2000; $n++) {
    $lines[] = sprintf('client-%d - "%s /shop/%d%s HTTP/1.1" %d %d', $n % 40, $n % 5 ? "GET" : "POST", $n % 30,
                       $n % 3 ? "" : "?page=2", $n % 17 ? 200 : 404, $n * 13 % 9000);
}
$pages = [];
for ($day = 0; $day < 200; $day++) {
    foreach ($lines as $line) {
        $request = parse_line($line);
        $page = $pages[$request["method"] . " " . $request["path"]] ??= new Statistics();
        $page->add($request["status"], $request["bytes"]);
    }
}
$bytes = 0;
foreach ($pages as $page) $bytes += $page->bytes + ($page->statuses[404] ?? 0);
echo count($pages), " $bytes\n";
