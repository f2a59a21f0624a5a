<?php
// Dynamic programming in one row, with a branch that the data decides.
function best_value(array $items, int $capacity): int {
    $best = array_fill(0, $capacity + 1, 0);
    foreach ($items as $item) {
        for ($room = $capacity; $room >= $item['weight']; $room--) {
            $taken = $best[$room - $item['weight']] + $item['value'];
            if ($taken > $best[$room]) $best[$room] = $taken;
        }
    }
    return $best[$capacity];
}
$items = [];
for ($n = 1; $n <= 600; $n++) $items[] = ['weight' => 5 + $n * 37 % 90, 'value' => $n * 101 % 500];
echo best_value($items, 12000), "\n";
