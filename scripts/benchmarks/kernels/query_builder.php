<?php
// A fluent builder that joins many small strings.
final class Query {
    private array $columns = ["*"];
    private array $conditions = [];
    private array $bindings = [];
    private ?int $limit = null;
    public function __construct(private string $table) {}
    public function select(string ...$columns): static {
        $this->columns = $columns;
        return $this;
    }
    public function where(string $column, string $operator, int|string $value): static {
        $this->conditions[] = "`$column` $operator :p" . count($this->bindings);
        $this->bindings[] = $value;
        return $this;
    }
    public function limit(int $limit = 20): static {
        $this->limit = $limit;
        return $this;
    }
    public function __toString(): string {
        $sql = sprintf("SELECT %s FROM `%s`", implode(", ", $this->columns), $this->table);
        if ($this->conditions) $sql .= " WHERE " . implode(" AND ", $this->conditions);
        return $this->limit === null ? $sql : "$sql LIMIT {$this->limit}";
    }
}

$length = 0;
for ($n = 0; $n < 300000; $n++) {
    $query = (new Query("orders"))->select("id", "total")->where("customer", "=", $n)->where("state", "<>", "void");
    if ($n % 3 === 0) $query->limit();
    $length += strlen((string) $query);
}
echo $length, "\n";
