--TEST--
A variable that an inner loop sets twice, after an untaken continue
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
function f($a) {
    $b = 0;
    for ($i = 0; $i < 1; $i++) {
        for ($j = 0; $j < 1; $j++) {
            if ($a) {
                continue;
            }
            $b = $a;
            $b = 1;
        }
    }
    return [$b];
}

var_dump(f(0));
?>
--EXPECT--
array(1) {
  [0]=>
  int(1)
}
