--TEST--
What stays joined after copies, casts and calls
--FILE--
<?php
$x = 1; $a = [&$x, 2]; $b = $a; $b[0]++; $b[1]++; echo json_encode([$x, $a, $b]), "\n";
unset($x); $c = $a; unset($b); $c[0] = 9; echo json_encode($a), "\n";
$o = new stdClass; $o->a = 1; $r = &$o->a; $p = clone $o; $p->a++; $cast = (array) $o; $cast['a']++; echo $r, "\n";
function both($v, &$r) { $r++; return [$v, func_get_args()]; } $n = 1; echo json_encode(both($n, $n)), "\n";
$list = [1, 2]; foreach ($list as &$v); foreach ($list as $v); var_dump($list);
$k = [1]; $k[1] = &$k[0]; $k[0] = &$k[2]; $k[2] = 5; var_dump($k); $s = $s2 = &$s3; $t = &$t; var_dump($t);
class A { static $s = 1; } class B extends A {} $y = 3; B::$s = &$y; $y++; echo A::$s, "\n";
function &pick(array &$from) { return $from[0]; } $z = [[1]]; pick($z)[] = 2; $w = &pick($z); $w[] = 3; foreach (pick($z) as &$e) $e *= 2; unset($e); echo json_encode($z), "\n";
$u = [] + [&$y]; $m = array_merge([&$y]); $y = 7; echo $u[0], $m[0], end($m), "\n";
--EXPECT--
[2,[2,2],[2,3]]
[2,2]
3
[1,[1,2]]
array(2) {
  [0]=>
  int(1)
  [1]=>
  &int(1)
}
array(3) {
  [0]=>
  &int(5)
  [1]=>
  int(1)
  [2]=>
  &int(5)
}
NULL
4
[[2,4,6]]
777
