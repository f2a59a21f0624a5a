<?php
// Packed arrays: the sieve of Eratosthenes.
function count_primes(int $limit): int {
    $is_prime = array_fill(0, $limit + 1, true);
    $count = 0;
    for ($n = 2; $n <= $limit; $n++) {
        if (!$is_prime[$n]) continue;
        $count++;
        for ($multiple = $n * $n; $multiple <= $limit; $multiple += $n) {
            $is_prime[$multiple] = false;
        }
    }
    return $count;
}

$total = 0;
for ($round = 0; $round < 150; $round++) $total += count_primes(50000 + $round);
echo $total, "\n";
