--TEST--
`$b & ($b & $i)` keeps its value when it is folded
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
function narrow() {
    $b = -2;
    for ($i = 0; $i < 8; ++$i) { $b &= ($b & $i); }
    return $b;
}
$sum = 0;
for ($w = 0; $w < 300; $w++) { $sum += narrow(); }
echo $sum, "\n";
--EXPECT--
0
