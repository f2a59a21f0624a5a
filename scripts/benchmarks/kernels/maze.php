<?php
// Pairs, a queue and a sparse set: breadth-first search on a grid with walls.
function farthest(int $size, int $salt): int {
    $distance = [0 => 0];
    $queue = [[0, 0]];
    for ($head = 0; $head < count($queue); $head++) {
        [$x, $y] = $queue[$head];
        $steps = $distance[$y * $size + $x];
        foreach ([[1, 0], [0, 1], [-1, 0], [0, -1]] as [$dx, $dy]) {
            $to_x = $x + $dx;
            $to_y = $y + $dy;
            if ($to_x < 0 || $to_y < 0 || $to_x >= $size || $to_y >= $size) continue;
            $cell = $to_y * $size + $to_x;
            if (isset($distance[$cell]) || ($to_x * $to_x + $to_y * $salt) % 11 === 7) continue;
            $distance[$cell] = $steps + 1;
            $queue[] = [$to_x, $to_y];
        }
    }
    return $steps;
}
$total = 0;
for ($salt = 1; $salt <= 30; $salt++) $total += farthest(150, $salt);
echo $total, "\n";
