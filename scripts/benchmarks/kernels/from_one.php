<?php
// Tables whose keys count from 1: the longest common subsequence.
function common_length(string $a, string $b): int {
    $table = [];
    for ($i = 1; $i <= strlen($a); $i++) {
        for ($j = 1; $j <= strlen($b); $j++) {
            $table[$i][$j] = $a[$i - 1] === $b[$j - 1] ? ($table[$i - 1][$j - 1] ?? 0) + 1
                : max($table[$i - 1][$j] ?? 0, $table[$i][$j - 1] ?? 0);
        }
    }
    return $table[strlen($a)][strlen($b)];
}

$sum = 0;
for ($round = 0; $round < 60; $round++) $sum += common_length(str_repeat("abcde$round", 35), str_repeat("badce", 50));
echo $sum, "\n";
