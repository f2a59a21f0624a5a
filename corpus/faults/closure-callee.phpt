--TEST--
A call site that meets a second closure
--DESCRIPTION--
known-failure: fault closure-callee
--FILE--
<?php
for ($i = 0; $i < 100; $i++) {
    $step = [fn () => 1, fn () => 2, fn () => 3, fn () => 4][$i & 3];
    $last = $step();
}
var_dump($last);
--EXPECT--
int(4)
