--TEST--
A call site that meets a second closure
--DESCRIPTION--
known-failure: fault closure-callee
--FILE--
<?php
function apply(Closure $step) {
    $x = 0;
    for ($i = 0; $i < 200; $i++) {
        $x = $step($x);
    }
    return $x;
}
var_dump(apply(fn ($x) => $x + 1), apply(fn ($x) => $x - 1));
--EXPECT--
int(200)
int(-200)
