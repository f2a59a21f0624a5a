--TEST--
A hit that has not been reduced
--FILE--
<?php // offtrace: hot_loop=1 hot_func=1 hot_side_exit=8
class Gauge {
    public $level = 0;
}

function fill(Gauge $gauge) {
    for ($i = 0; $i < 200; $i++) {
        $gauge->level = -1;
        if ($i === 150) {
            break;
        }
        $gauge->level = $i;
    }
    return $gauge->level;
}

function offtrace_main($offtrace_round) {
    try {
        var_dump(fill(new Gauge()));
    } catch (\Throwable $offtrace_error) {
        echo get_class($offtrace_error), "\n";
    }
}

for ($offtrace_round = 0; $offtrace_round < 80; $offtrace_round++) {
    offtrace_main($offtrace_round);
}
