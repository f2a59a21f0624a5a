<?php
// Short closures that builtins call back.
$numbers = range(1, 2000);
$sum = 0;
for ($round = 1; $round <= 400; $round++) {
    $scaled = array_map(fn($n) => $n * $round % 1009, $numbers);
    $even = array_filter($scaled, fn($n) => $n % 2 === 0);
    $sum += array_reduce($even, fn($carry, $n) => $carry + $n, 0);
    if ($round % 10 === 0) usort($scaled, fn($a, $b) => $b <=> $a);
    $sum += $scaled[0];
}
echo $sum, "\n";
