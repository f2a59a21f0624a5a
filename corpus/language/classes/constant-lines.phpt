--TEST--
Where an error in a constant expression is reported
--FILE--
<?php
class Early {
  const X =
    GONE;
  public $p = [
    1 % 0];
  static $s = "a" . [];
}
function with_default($a =
  GONE) {}
function with_static() {
  static $a =
    GONE;
}
class Other { static $s = "a" . [];
  const C = [1][2]; }
echo Other::$s, "\n";
foreach ([fn() => Early::X, fn() => new Early, 'with_default', 'with_static'] as $try) {
  try { $try(); } catch (Error $e) { echo $e->getMessage(), " ", $e->getLine(), "\n", $e->getTraceAsString(), "\n"; }
}
--EXPECTF--
Warning: Undefined array key 2 in %s on line 16

Warning: Array to string conversion in %s on line 15
aArray
Undefined constant "GONE" 18
#0 %s(19): {closure:%s:18}()
#1 {main}
Undefined constant "GONE" 18
#0 %s(19): {closure:%s:18}()
#1 {main}
Undefined constant "GONE" 10
#0 %s(19): with_default()
#1 {main}
Undefined constant "GONE" 13
#0 %s(19): with_static()
#1 {main}
