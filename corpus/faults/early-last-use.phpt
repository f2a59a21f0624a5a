--TEST--
A variable that one path overwrites and another still reads
--DESCRIPTION--
known-failure: fault early-last-use
--FILE--
<?php
function last_small(int $limit) {
    $found = -1;
    for ($i = 0; $i < 200; $i++) {
        if ($i === 150) {
            $limit = 0;
        }
        if ($i < $limit) {
            $found = $i;
            continue;
        }
        return $found;
    }
}
var_dump(last_small(1000));
--EXPECT--
int(149)
