--TEST--
A call site that meets a second closure
--DESCRIPTION--
known-failure: fault closure-callee
--FILE--
<?php
for ($i = 0; $i < 100; $i++) {
    $step = [fn ($x) => $x + 1, fn ($x) => $x + 2, fn ($x) => $x + 3, fn ($x) => $x + 4][$i & 3];
    $last = $step(10);
}
var_dump($last);
--EXPECT--
int(14)
