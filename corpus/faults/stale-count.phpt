--TEST--
An array counted before and after it grows
--DESCRIPTION--
known-failure: fault stale-count
--FILE--
<?php
function grow() {
    $list = [0];
    $growth = 0;
    for ($i = 0; $i < 200; $i++) {
        $before = count($list);
        $list[] = $i;
        $growth += count($list) - $before;
    }
    return $growth;
}
var_dump(grow());
--EXPECT--
int(200)
