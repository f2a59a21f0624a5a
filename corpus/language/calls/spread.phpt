--TEST--
Spreading arguments
--FILE--
<?php
function bump(&...$all) { foreach ($all as &$one) $one++; }
function mixed($a, &$b, $c) { $a++; $b++; $c++; }
$list = [1, 2, 3]; $copy = $list; bump(...$list); mixed(...$list); bump(...[1, 2]); var_dump($list, $copy);
$nested = [[1, 2]]; bump(...$nested[0]); echo json_encode($nested), "\n";
function all(...$all) { echo json_encode($all), "\n"; }
all(1, ...[2, 3], ...[], ...[4]);
try { all(...1); } catch (Error $e) { echo get_class($e), $e->getMessage(), "\n"; }
try { all(...new stdClass); } catch (Error $e) { echo get_class($e), $e->getMessage(), "\n"; }
function typed(int ...$all) { var_dump(func_get_args()); }
typed(1, "2");
try { typed(1, "x"); } catch (Error $e) { echo $e->getMessage(), $e->getTraceAsString(), "\n"; }
--EXPECTF--
array(3) {
  [0]=>
  int(2)
  [1]=>
  int(4)
  [2]=>
  int(4)
}
array(3) {
  [0]=>
  int(1)
  [1]=>
  int(2)
  [2]=>
  int(3)
}
[[1,2]]
[1,2,3,4]
TypeErrorOnly arrays and Traversables can be unpacked, int given
TypeErrorOnly arrays and Traversables can be unpacked, stdClass given
array(2) {
  [0]=>
  int(1)
  [1]=>
  int(2)
}
typed(): Argument #2 must be of type int, string given, called in %s on line 12#0 %s(12): typed(1, 'x')
#1 {main}
