--TEST--
An array that gains a second owner once the loop is hot
--DESCRIPTION--
known-failure: fault shared-array-update
--FILE--
<?php
$counts = [0];
for ($i = 0; $i < 200; $i++) {
    if ($i === 150) {
        $copy = $counts;
        continue;
    }
    $counts[0] += 1;
}
var_dump($copy[0]);
--EXPECT--
int(150)
