--TEST--
A hit that has not been reduced
--FILE--
<?php // offtrace: hot_loop=2 hot_func=127 hot_side_exit=2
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

for ($offtrace_round = 0; $offtrace_round < 8; $offtrace_round++) {
    try {
        echo implode(' ', tally($offtrace_round % 5 === 4 ? 3 : 300)), $offtrace_round >= 7 ? 2 : "\n";
    } catch (\Throwable $offtrace_error) {
        echo get_class($offtrace_error), "\n";
    }
}
