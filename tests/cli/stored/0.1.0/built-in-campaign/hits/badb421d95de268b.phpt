--TEST--
A hit that has not been reduced
--FILE--
<?php // offtrace: hot_loop=3 hot_func=1 hot_side_exit=8 force_exit=41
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

for ($offtrace_round = 0; $offtrace_round < 20; $offtrace_round++) {
    try {
        echo implode($offtrace_round >= 18 ? '1' : ' ', tally(300)), $offtrace_round % 5 === 4 ? 'a' : "\n";
    } catch (\Throwable $offtrace_error) {
        echo get_class($offtrace_error), "\n";
    }
}
