--TEST--
Loops by reference keep their place when builtins move elements
--FILE--
<?php
function walk(callable $change, array $list = [0, 1, 2, 3, 4]) { $steps = 0;
  foreach ($list as $key => &$value) { echo "$key:$value "; if (++$steps == 12) break; $change($list, $value, $steps); } echo "| ", count($list), "\n"; }
walk(function (&$l) { array_shift($l); });
walk(function (&$l) { array_pop($l); });
walk(function (&$l, $v, $n) { if ($n == 2) array_unshift($l, 8, 9); });
walk(function (&$l, $v, $n) { if ($n == 5) array_unshift($l, 8, 9); });
walk(function (&$l, $v, $n) { if ($n == 1) array_splice($l, 1, 2); });
walk(function (&$l, $v, $n) { if ($n == 1) array_splice($l, 1, 2, [7, 8, 9]); });
walk(function (&$l, $v, $n) { if ($n == 2) array_splice($l, 1, 2, 7); });
walk(function (&$l, $v, $n) { if ($n == 4) array_splice($l, 1, 2, 7); });
walk(function (&$l, $v, $n) { if ($n == 1) array_splice($l, 3, 1); });
walk(function (&$l, $v, $n) { if ($n == 5) array_splice($l, 5, 0, [7]); });
walk(function (&$l, $v, $n) { if ($n == 5) array_push($l, 7); });
walk(function (&$l, $v, $n) { if ($n == 5) { array_pop($l); $l[] = 7; } });
walk(function (&$l, $v, $n) { if ($n == 5) { unset($l[4]); $l[] = 7; } });
walk(function (&$l, $v, $n) { if ($n == 2) rsort($l); });
walk(function (&$l, $v, $n) { if ($n == 2) krsort($l); });
walk(function (&$l, $v, $n) { if ($n == 2) usort($l, fn($a, $b) => $b - $a); });
walk(function (&$l, $v, $n) { if ($n == 2) $l = [5, 6, 7]; });
walk(function (&$l, $v, $n) { if ($n == 2) { $l = [5, 6, 7]; next($l); } });
walk(function (&$l, $v, $n) { if ($n == 2) { $copy = $l; $l[] = 5; } });
walk(function (&$l, $v, $n) { if ($n == 2) { $copy = $l; $copy[] = 5; $l = $copy; } });
walk(function (&$l) { array_shift($l); }, ['a' => 1, 'b' => 2, 5 => 3, 'c' => 4]);
$list = [1, 2, 3];
foreach ($list as &$value) { echo $value; $list = 7; }
--EXPECTF--
0:0 0:1 0:2 0:3 0:4 | 0
0:0 1:1 2:2 | 2
0:0 1:1 4:2 5:3 6:4 | 7
0:0 1:1 2:2 3:3 4:4 | 7
0:0 1:3 2:4 | 3
0:0 5:4 | 6
0:0 1:1 2:3 3:4 | 4
0:0 1:1 2:2 3:3 3:4 | 4
0:0 1:1 2:2 3:4 | 4
0:0 1:1 2:2 3:3 4:4 5:7 | 6
0:0 1:1 2:2 3:3 4:4 5:7 | 6
0:0 1:1 2:2 3:3 4:4 4:7 | 5
0:0 1:1 2:2 3:3 4:4 5:7 | 5
0:0 1:1 2:2 3:1 4:0 | 5
0:0 1:1 2:2 1:1 0:0 | 5
0:0 1:1 2:2 3:1 4:0 | 5
0:0 1:1 0:5 1:6 2:7 | 3
0:0 1:1 1:6 2:7 | 3
0:0 1:1 2:2 3:3 4:4 5:5 | 6
0:0 1:1 2:2 3:3 4:4 5:5 | 6
a:1 b:2 0:3 c:4 | 0
1
Warning: foreach() argument must be of type array|object, int given in %s on line 26
