--TEST--
A pending operand two inlined calls further out
--DESCRIPTION--
known-failure: fault deep-frame-snapshot
--FILE--
<?php
function leaf(int $n) { return $n === 150 ? 1000 : 1; }
function branch(int $n) { return leaf($n); }
$sum = 0;
for ($i = 0; $i < 200; $i++) {
    $sum += $i * 3 + branch($i);
}
var_dump($sum);
--EXPECT--
int(60899)
