<?php
// Recursion over slices of an array.
function merge(array $left, array $right): array {
    $merged = [];
    $i = $j = 0;
    while ($i < count($left) && $j < count($right)) $merged[] = $left[$i] <= $right[$j] ? $left[$i++] : $right[$j++];
    return array_merge($merged, array_slice($left, $i), array_slice($right, $j));
}
function merge_sort(array $items): array {
    if (count($items) <= 1) return $items;
    $middle = intdiv(count($items), 2);
    return merge(merge_sort(array_slice($items, 0, $middle)), merge_sort(array_slice($items, $middle)));
}

$items = [];
for ($n = 0, $seed = 1; $n < 20000; $n++) $items[] = $seed = $seed * 48271 % 2147483647;
$sum = 0;
for ($round = 0; $round < 15; $round++) $sum += merge_sort($items)[$round];
echo $sum, "\n";
