<?php
// Short inner loops over a grid: Conway's Life on a torus.
function next_generation(array $grid, int $size): array {
    $next = [];
    for ($y = 0; $y < $size; $y++) {
        $row = [];
        for ($x = 0; $x < $size; $x++) {
            $around = -$grid[$y][$x];
            for ($dy = -1; $dy <= 1; $dy++) {
                for ($dx = -1; $dx <= 1; $dx++) {
                    $around += $grid[($y + $dy + $size) % $size][($x + $dx + $size) % $size];
                }
            }
            $row[] = $around === 3 || ($around === 2 && $grid[$y][$x] === 1) ? 1 : 0;
        }
        $next[] = $row;
    }
    return $next;
}

$grid = [];
for ($cell = 0; $cell < 64 * 64; $cell++) $grid[$cell >> 6][] = ($cell * $cell * 31 >> 5) % 3 === 0 ? 1 : 0;
for ($age = 0; $age < 200; $age++) $grid = next_generation($grid, 64);
echo array_sum(array_map('array_sum', $grid)), "\n";
