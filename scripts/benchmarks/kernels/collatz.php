<?php
// Ints and unpredictable branches: the longest Collatz chain below a limit.
function longest_chain(int $limit): array {
    $best = 0;
    $best_start = 0;
    for ($start = 1; $start < $limit; $start++) {
        $steps = 0;
        for ($n = $start; $n !== 1; $steps++) {
            $n = $n % 2 === 0 ? $n >> 1 : 3 * $n + 1;
        }
        if ($steps > $best) {
            $best = $steps;
            $best_start = $start;
        }
    }
    return [$best_start, $best];
}
echo implode(" ", longest_chain(150000)), "\n";
