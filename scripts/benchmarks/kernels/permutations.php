<?php
// Recursion that copies arrays at every level.
function permutations(array $rest, array $chosen, int &$score): void {
    if ($rest === []) {
        $score += $chosen[0] * $chosen[3];
        return;
    }
    foreach ($rest as $key => $item) {
        $others = $rest;
        unset($others[$key]);
        $longer = $chosen;
        $longer[] = $item;
        permutations($others, $longer, $score);
    }
}

$score = 0;
for ($round = 0; $round < 2; $round++) permutations(range(1, 9), [], $score);
echo $score, "\n";
