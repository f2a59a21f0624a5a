--TEST--
A list of values assigned to a list of places
--FILE--
<?php
class Box {}
$a = [1, 2, 3];
$i = 0;
[$a[$i], $a[++$i]] = [$a[1], $a[0]];
[$x, $y, $x] = [new Box, $missing, new Box];
var_dump($a, $x, $y, new Box);
[$x, $a[]] = [$a, $a];
echo json_encode([$x, $a]), "\n";
$z = 1;
[$y, $z] = [$z, $z++];
var_dump($y, $z);
function fail() { throw new Exception('second'); }
try {
    [$y, $z] = [new Box, fail()];
} catch (Exception $e) {
    var_dump($y, $z, new Box);
}
--EXPECTF--

Warning: Undefined variable $missing in %s on line 6
array(3) {
  [0]=>
  int(2)
  [1]=>
  int(1)
  [2]=>
  int(3)
}
object(Box)#2 (0) {
}
NULL
object(Box)#1 (0) {
}
[[2,1,3],[2,1,3,[2,1,3]]]
int(1)
int(1)
int(1)
int(1)
object(Box)#2 (0) {
}
