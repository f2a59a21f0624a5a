<?php
// A recursive-descent parser that reads a text byte by byte into nested arrays.
final class Parser {
    private int $at = 0;
    public function __construct(private string $text) {}

    public function value(): mixed {
        $this->skipSpace();
        $byte = $this->text[$this->at];
        if ($byte === "{") return $this->members();
        if ($byte === "[") return $this->items();
        if ($byte === '"') return $this->text();
        $number = 0;
        while (($digit = ord($this->text[$this->at]) - 48) >= 0 && $digit <= 9) {
            $number = $number * 10 + $digit;
            $this->at++;
        }
        return $number;
    }
    private function skipSpace(): void {
        while ($this->text[$this->at] === " ") $this->at++;
    }
    private function takes(string $byte): bool {
        $this->skipSpace();
        if ($this->text[$this->at] !== $byte) return false;
        $this->at++;
        return true;
    }
    private function text(): string {
        $start = ++$this->at;
        while ($this->text[$this->at] !== '"') $this->at++;
        return substr($this->text, $start, $this->at++ - $start);
    }
    private function items(): array {
        $items = [];
        $this->at++;
        do $items[] = $this->value(); while ($this->takes(","));
        $this->takes("]");
        return $items;
    }
    private function members(): array {
        $members = [];
        $this->at++;
        do {
            $name = $this->value();
            $this->takes(":");
            $members[$name] = $this->value();
        } while ($this->takes(","));
        $this->takes("}");
        return $members;
    }
}

$records = [];
for ($id = 0; $id < 200; $id++) {
    $records[] = "{\"id\": $id, \"name\": \"customer $id\", \"tags\": [\"new\", \"paid\"], \"address\": {\"zip\": " . ($id * 37) . "}}";
}
$text = "[" . implode(", ", $records) . "]";
$sum = 0;
for ($round = 0; $round < 250; $round++) $sum += (new Parser($text))->value()[$round % 200]["address"]["zip"];
echo $sum, "\n";
