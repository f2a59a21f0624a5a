<?php
// A loop that is little more than calls of builtins on short strings and arrays.
$words = ["  Alpha ", "beta", " Gamma  ", "delta-force", "Epsilon"];
$total = 0;
for ($n = 0; $n < 500000; $n++) {
    $word = strtolower(trim($words[$n % 5]));
    if (str_starts_with($word, "de") || strpos($word, "mm") !== false) $word = ucfirst(strrev($word));
    $total += strlen(str_pad($word, 8, ".")) + (in_array($word, $words, true) ? 1 : 0);
    $total += (int) round($n / 7) % 3 + strcmp($word, "beta") * 0 + (is_numeric($word) ? 1 : 0);
}
echo $total, "\n";
