--TEST--
Numbers clamped at 0 by a short branch
--DESCRIPTION--
known-failure: fault zero-before-select
--FILE--
<?php // offtrace: hot_branch=10
function clamped_sum() {
    $sum = 0;
    for ($i = 0; $i < 200; $i++) {
        $level = $i % 7 - 3;
        $sum += $level > 0 ? $level : 0;
        $sum += $level < 0 ? 0 : $i;
    }
    return $sum;
}
var_dump(clamped_sum());
--EXPECT--
int(11455)
