<?php // offtrace: hot_loop=2 hot_func=2 hot_side_exit=1 registers=8 shuffle_registers=72 inline_depth=1
function tally(int $rounds) {
    $odd = $large = 0;
    for ($i = 0; $i < $rounds; $i++) {
        $low = $i & 1;
        try {
            $f155 = 3.0 * (float) 5;
            $f155 = ($f155 += $f155) + 0;
            $f155 = true ? -1.0 : 7.75;
        } catch (RuntimeException) {
        } catch (Throwable) {
        }
        if ($i > 1) {
            $large++;
        }
        if (($i & 1) === 0) {
            continue;
        }
        $odd += 1;
    }
    return [$odd, $large, $low];
}

function offtrace_main($offtrace_round) {
    try {
        echo implode(' ', tally($offtrace_round % 5 === 4 ? null : 300)), $offtrace_round >= 18 ? 'ab' : "\n";
    } catch (\Throwable $offtrace_error) {
        echo get_class($offtrace_error), "\n";
    }
}

for ($offtrace_round = 0; $offtrace_round < 20; $offtrace_round++) {
    offtrace_main($offtrace_round);
}
