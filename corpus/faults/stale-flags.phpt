--TEST--
The same bit tested twice, with other comparisons in between
--DESCRIPTION--
known-failure: fault stale-flags, php 8.2
--FILE--
<?php
function tally(int $rounds) {
    $odd = $large = 0;
    for ($i = 0; $i < $rounds; $i++) {
        $low = $i & 1;
        if ($i > 1000) {
            $large++;
        }
        if (($i & 1) === 0) {
            continue;
        }
        $odd += 1;
    }
    return [$odd, $large, $low];
}
echo implode(' ', tally(300)), "\n";
--EXPECT--
150 0 1
