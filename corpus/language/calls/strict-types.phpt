--TEST--
strict_types
--FILE--
<?php
declare(strict_types=1);
function i(int $x) { return $x; } function f(float $x): float { return 1; } function r(): int { return "1"; } class P { public int $n = 0; }
foreach ([fn() => i("1"), fn() => i(1.0), fn() => f(1), fn() => r(), fn() => strlen(1), fn() => strlen(null), fn() => array_map('i', ["1"]), fn() => call_user_func('i', "1"), function () { $p = new P; $p->n = "1"; }, fn() => abs("1"), fn() => str_repeat("a", 2.0)] as $f) {
  try { var_dump($f()); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECTF--
i(): Argument #1 ($x) must be of type int, string given, called in %s on line 4
i(): Argument #1 ($x) must be of type int, float given, called in %s on line 4
float(1)
r(): Return value must be of type int, string returned
strlen(): Argument #1 ($string) must be of type string, int given
strlen(): Argument #1 ($string) must be of type string, null given
array(1) {
  [0]=>
  int(1)
}
i(): Argument #1 ($x) must be of type int, string given, called in %s on line 4
Cannot assign string to property P::$n of type int
abs(): Argument #1 ($num) must be of type int|float, string given
str_repeat(): Argument #2 ($times) must be of type int, float given
