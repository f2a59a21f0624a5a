--TEST--
An invariant that loses its register to a helper's result
--DESCRIPTION--
known-failure: fault evicted-invariant
--FILE--
<?php // offtrace: hot_loop=1 registers=7
$zero = 0;
$map = [4294967297 => $zero];
$limit = 4;
$before = 0;
$after = 0;
for ($i = 0; $i < $limit; $i++) {
    $before++;
    $map[$i] ??= $zero;
    $after++;
    $list[] = 0;
}
var_dump($map[3]);
--EXPECT--
int(0)
