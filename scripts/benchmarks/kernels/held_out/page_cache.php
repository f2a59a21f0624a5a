<?php
// A least-recently-used cache: a table of string keys, and a linked list of objects.
final class Entry {
    public ?Entry $newer = null;
    public ?Entry $older = null;
    public function __construct(public string $key, public string $page) {}
}
final class Cache {
    private array $entries = [];
    private Entry $ends;
    public int $hits = 0;

    public function __construct(private int $capacity) {
        $this->ends = new Entry("", "");
        $this->ends->newer = $this->ends->older = $this->ends;
    }
    public function get(string $key): ?string {
        $entry = $this->entries[$key] ?? null;
        if ($entry === null) return null;
        $this->hits++;
        $this->unlink($entry);
        $this->link($entry);
        return $entry->page;
    }
    public function put(string $key, string $page): void {
        if (count($this->entries) >= $this->capacity) {
            $oldest = $this->ends->newer;
            $this->unlink($oldest);
            unset($this->entries[$oldest->key]);
        }
        $this->link($this->entries[$key] = new Entry($key, $page));
    }
    private function unlink(Entry $entry): void {
        $entry->older->newer = $entry->newer;
        $entry->newer->older = $entry->older;
    }
    private function link(Entry $entry): void {
        $entry->newer = $this->ends;
        $entry->older = $this->ends->older;
        $this->ends->older->newer = $entry;
        $this->ends->older = $entry;
    }
}

$cache = new Cache(500);
for ($n = 0, $seed = 1; $n < 900000; $n++) {
    $seed = $seed * 48271 % 2147483647;
    $key = "/articles/" . $seed % ($seed % 4 === 0 ? 5000 : 400);
    if ($cache->get($key) === null) $cache->put($key, "<h1>$key</h1>");
}
echo $cache->hits, "\n";
