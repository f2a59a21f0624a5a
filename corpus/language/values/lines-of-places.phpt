--TEST--
The lines of warnings about a place that spans lines
--FILE--
<?php
$o = new stdClass;
$o
  ->a .= 
  3;
$o
  ->b++;
echo $x[
 1][
 2];
function g($v, $n) { $v[1][match ($n) {
    1 => 0,
    default => 2,
} ? 3 : $n & 3] &= intval($n); }
g([], 2);
$a[1][
  2] .= 
  3;
$b[1][
  2]++;
$c[$u][
  $u2] = 
  $u3;
$o = new stdClass;
$o
  ->a
  ->b .= 
  3;
--EXPECTF--
Warning: Undefined property: stdClass::$a in %s on line 4

Warning: Undefined property: stdClass::$b in %s on line 7

Warning: Undefined variable $x in %s on line 9

Warning: Trying to access array offset on null in %s on line 9

Warning: Trying to access array offset on null in %s on line 10

Warning: Undefined array key 1 in %s on line 11

Warning: Undefined array key 3 in %s on line 14

Warning: Undefined variable $a in %s on line 16

Warning: Undefined array key 1 in %s on line 16

Warning: Undefined array key 2 in %s on line 17

Warning: Undefined variable $b in %s on line 19

Warning: Undefined array key 1 in %s on line 19

Warning: Undefined array key 2 in %s on line 20

Warning: Undefined variable $u in %s on line 21

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 21

Warning: Undefined variable $u2 in %s on line 22

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 22

Warning: Undefined variable $u3 in %s on line 22

Warning: Undefined property: stdClass::$a in %s on line 26

Fatal error: Uncaught Error: Attempt to assign property "b" on null in %s:27
Stack trace:
#0 {main}
  thrown in %s on line 27
