--TEST--
The lines that warnings name
--FILE--
<?php
$a = [
  $u1,
  $u2 => $u3,
];
echo "a
$u4
{$u5[1]}";
strlen(
  $u6
);
$x = $u7
  +
  $u8;
$o = new stdClass;
$o
  ->a
  ->b;
if (
  $u9 &&
  $u10) {}
foreach (
  $u11
  as $v) {
}
switch ($u12) {
  case 1:
  case $u13:
}
$y =
  $u14;
echo <<<T
  one $u15
  two $u16
  T;
function f(
  int $a,
  int $b
): int {
  return
    $u17;
}
try { f(1,
  "x"
); } catch (Error $e) { echo $e; }
try { f(1,
  2
); } catch (Error $e) { echo $e; }
try { f(1
); } catch (Error $e) { echo $e; }
try { throw
  new
  Exception(
  ); } catch (Exception $e) { echo $e; }
--EXPECTF--
Warning: Undefined variable $u1 in %s on line 3

Warning: Undefined variable $u3 in %s on line 4

Warning: Undefined variable $u2 in %s on line 4

Warning: Undefined variable $u4 in %s on line 7

Warning: Undefined variable $u5 in %s on line 8

Warning: Trying to access array offset on null in %s on line 8
a


Warning: Undefined variable $u6 in %s on line 10

Deprecated: strlen(): Passing null to parameter #1 ($string) of type string is deprecated in %s on line 10

Warning: Undefined variable $u7 in %s on line 14

Warning: Undefined variable $u8 in %s on line 14

Warning: Undefined property: stdClass::$a in %s on line 17

Warning: Attempt to read property "b" on null in %s on line 18

Warning: Undefined variable $u9 in %s on line 20

Warning: Undefined variable $u11 in %s on line 23

Warning: foreach() argument must be of type array|object, null given in %s on line 23

Warning: Undefined variable $u12 in %s on line 27

Warning: Undefined variable $u12 in %s on line 28

Warning: Undefined variable $u13 in %s on line 28

Warning: Undefined variable $u14 in %s on line 30

Warning: Undefined variable $u15 in %s on line 33

Warning: Undefined variable $u16 in %s on line 34
one 
two TypeError: f(): Argument #2 ($b) must be of type int, string given, called in %s on line 43 and defined in %s:38
Stack trace:
#0 %s(43): f(1, 'x')
#1 {main}
Warning: Undefined variable $u17 in %s on line 41
TypeError: f(): Return value must be of type int, null returned in %s:41
Stack trace:
#0 %s(46): f(1, 2)
#1 {main}ArgumentCountError: Too few arguments to function f(), 1 passed in %s on line 49 and exactly 2 expected in %s:38
Stack trace:
#0 %s(49): f(1)
#1 {main}Exception in %s:53
Stack trace:
#0 {main}
