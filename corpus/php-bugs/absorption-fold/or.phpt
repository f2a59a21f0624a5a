--TEST--
`$i | ($i | 8)` keeps its value when it is folded
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
function mix() {
    for ($i = 0; $i < 3; ++$i) { $e = $i | ($i | 8); }
    return $e;
}
$sum = 0;
for ($w = 0; $w < 300; $w++) { $sum += mix(); }
echo $sum, "\n";
--EXPECT--
3000
