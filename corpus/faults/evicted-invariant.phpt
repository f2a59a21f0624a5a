--TEST--
An invariant that loses its register to a helper's result
--DESCRIPTION--
known-failure: fault evicted-invariant
--FILE--
<?php // offtrace: fold=0 hot_loop=2 registers=4
for ($i = 0; $i < 2; $i++) {
    $count = 0;
    foreach ([0, 0, 0] as &$element) {
        $element &= $i;
        $count++;
    }
    $last = $count;
}
var_dump($last);
--EXPECT--
int(3)
