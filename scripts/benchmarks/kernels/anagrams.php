<?php
// String builtins and arrays in a hash table: groups words by their letters.
function make_word(int $seed): string {
    $word = "";
    for ($left = 3 + $seed % 3; $left > 0; $left--) {
        $seed = ($seed * 16807) % 2147483647;
        $word .= chr(97 + $seed % 9);
    }
    return $word;
}

$groups = [];
for ($n = 1; $n <= 250000; $n++) {
    $word = make_word($n);
    $letters = array_fill(0, 9, 0);
    for ($at = 0; $at < strlen($word); $at++) $letters[ord($word[$at]) - 97]++;
    $key = "";
    foreach ($letters as $letter => $times) {
        if ($times > 0) $key .= str_repeat(chr(97 + $letter), $times);
    }
    $groups[$key][] = $word;
}
$largest = 0;
foreach ($groups as $words) $largest = max($largest, count($words));
echo count($groups), " ", $largest, "\n";
