<?php
// Backtracking through an object's arrays: the ways to place ten queens.
class Board {
    private array $columns;
    private array $rising;
    private array $falling;

    public function __construct(private int $size) {
        $this->columns = array_fill(0, $size, false);
        $this->rising = $this->falling = array_fill(0, 2 * $size, false);
    }

    public function solutions(int $row): int {
        if ($row === $this->size) return 1;
        $found = 0;
        for ($column = 0; $column < $this->size; $column++) {
            $up = $row + $column;
            $down = $row - $column + $this->size;
            if ($this->columns[$column] || $this->rising[$up] || $this->falling[$down]) continue;
            $this->columns[$column] = $this->rising[$up] = $this->falling[$down] = true;
            $found += $this->solutions($row + 1);
            $this->columns[$column] = $this->rising[$up] = $this->falling[$down] = false;
        }
        return $found;
    }
}
for ($round = 0; $round < 12; $round++) $found = (new Board(10))->solutions(0);
echo $found, "\n";
