--TEST--
An array in a pattern's key or index is no part of the pattern
--FILE--
<?php
[$a[count([array(1)])]] = [1];
list($a[count([[1], [2]])]) = [2];
[array(1)[0] => $a[3]] = [0, 3];
list($a[(function () { [[$b]] = [[4]]; return $b; })()]) = [4];
$c = [array(5), [$d] = [6], list($e) = [7] or 8];
echo json_encode([$a, $c, $d, $e]), "\n";
--EXPECT--
[{"1":1,"2":2,"3":3,"4":4},[[5],[6],true],6,7]
