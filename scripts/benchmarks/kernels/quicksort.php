<?php
// An array passed by reference, recursion and branches: quicksort.
function quicksort(array &$items, int $low, int $high): void {
    if ($low >= $high) return;
    $pivot = $items[($low + $high) >> 1];
    $i = $low;
    $j = $high;
    while ($i <= $j) {
        while ($items[$i] < $pivot) $i++;
        while ($items[$j] > $pivot) $j--;
        if ($i <= $j) {
            $swapped = $items[$i];
            $items[$i++] = $items[$j];
            $items[$j--] = $swapped;
        }
    }
    quicksort($items, $low, $j);
    quicksort($items, $i, $high);
}

function sorted_median(int $count, int $seed): int {
    $items = [];
    for ($i = 0; $i < $count; $i++) $items[] = $seed = ($seed * 48271) % 2147483647;
    quicksort($items, 0, $count - 1);
    return $items[$count >> 1];
}

for ($seed = 1; $seed <= 10; $seed++) echo sorted_median(50000, $seed), "\n";
