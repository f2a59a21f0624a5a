--TEST--
Builtins that PHP compiles to instructions read plain variables last
--FILE--
<?php
$a = 1; var_dump(max($a, $a = 0));
$a = 1; var_dump(max($a, $a = 0, -1));
$a = 1; var_dump(min($a + 0, $a = 2), min($a, $a++));
$a = 1; var_dump(array_key_exists($a, [$a = 2 => 1]), in_array($a, [$a = 3]), in_array($a, [4], (bool) $a = 4));
$s = 'abc'; var_dump(substr($s, strlen($s = 'x') - 1), substr($s, 0, strlen($s = 'yz')), trim($s, $s = 'q'));
$s = 'abc'; var_dump(strpos($s, $s = 'c'), strstr($s, $s = 'd'), str_contains($s, $s = 'e'), str_starts_with($s, $s = 'f'));
$s = 'abc'; var_dump(implode($s, [$s = '-', 1]), str_replace($s, 'x', $s = 'g'), strtr($s, 'h', $s = 'h'), str_ends_with($s, $s = 'i'));
$a = 1; echo sprintf('%s %d%% %s', $a, $a = 2, $a = 3), "\n";
$a = 1; echo sprintf('%2d %s', $a, $a = 2), "\n";
$a = 1; echo sprintf('%s', $a, $a = 2), "\n";
var_dump(max($first, $second[0]));
var_dump(max($a,
  $third));
function hot($n) {
  $sum = 0;
  for ($i = 0; $i < $n; $i++) {
    $a = $i;
    $sum += max($a, ($a = 7) % (290 - $i)) + min($i * 2, $a);
  }
  return $sum;
}
var_dump(hot(280));
try { hot(300); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
int(0)
int(1)
int(1)
int(2)
bool(true)
bool(true)
bool(true)
string(1) "x"
string(2) "yz"
string(0) ""
int(0)
string(1) "d"
bool(true)
bool(true)
string(3) "--1"
string(1) "x"
string(1) "h"
bool(false)
3 2% 3
 1 2
1

Warning: Undefined variable $second in %s on line 12

Warning: Trying to access array offset on null in %s on line 12

Warning: Undefined variable $first in %s on line 12
NULL

Warning: Undefined variable $third in %s on line 13
int(2)
int(3904)
Modulo by zero
