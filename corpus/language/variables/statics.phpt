--TEST--
Static variables
--FILE--
<?php
function f() { static $a = [1, X], $b; $a[] = $b++; return count($a); } const X = 1; f(); echo f();
class A { static function n() { static $n = 0; return ++$n; } } class B extends A {} echo A::n(), B::n(), A::n();
static $top = 5; echo $top; function g() { static $s = 1; unset($s); static $t = 2; $t = &$u; global $v; unset($v); return isset($s); } var_dump(g(), $v);
function r($n) { static $depth = $n > 0 ? r($n - 1) + 1 : 10; return $depth; } echo r(2);
--EXPECT--
41235bool(false)
NULL
10
