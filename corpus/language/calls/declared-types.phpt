--TEST--
Conversions at the edges of functions
--FILE--
<?php
function i(int $x) { return $x; } function f(float $x = 1) { return $x; } function s(?string $x): string { return $x; } function b(bool $x = ONE) { return $x; } function r(int &$x) {} function c(callable $x, iterable $y = [], object $z = null) {} function v(): void {} function n(): ?int {} function d(int $x = NOTHING) {}
const ONE = 1, NOTHING = null;
foreach ([fn() => i("1 "), fn() => i("1x"), fn() => i(1.5), fn() => i(1e30), fn() => i(NAN), fn() => i(null), fn() => f(), fn() => f(PHP_INT_MAX), fn() => s(1.0), fn() => s(null), fn() => b(), fn() => b([]), function () { $x = "1"; r($x); return $x; }, fn() => r($u), fn() => c("x"), fn() => c("i", 1), fn() => c("i", [], 1), fn() => v(), fn() => n(), fn() => d(), fn() => array_map('i', ["x"]), fn() => i()] as $f) {
  try { var_dump($f()); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECTF--
Deprecated: c(): Implicitly marking parameter $z as nullable is deprecated, the explicit nullable type must be used instead in %s on line 2
int(1)
i(): Argument #1 ($x) must be of type int, string given, called in %s on line 4

Deprecated: Implicit conversion from float 1.5 to int loses precision in %s on line 2
int(1)
i(): Argument #1 ($x) must be of type int, float given, called in %s on line 4
i(): Argument #1 ($x) must be of type int, float given, called in %s on line 4
i(): Argument #1 ($x) must be of type int, null given, called in %s on line 4
float(1)
float(9.223372036854776E+18)
string(1) "1"
s(): Return value must be of type string, null returned
bool(true)
b(): Argument #1 ($x) must be of type bool, array given, called in %s on line 4
int(1)
r(): Argument #1 ($x) must be of type int, null given, called in %s on line 4
c(): Argument #1 ($x) must be of type callable, string given, called in %s on line 4
c(): Argument #2 ($y) must be of type Traversable|array, int given, called in %s on line 4
c(): Argument #3 ($z) must be of type ?object, int given, called in %s on line 4
NULL
n(): Return value must be of type ?int, none returned
d(): Argument #1 ($x) must be of type int, null given, called in %s on line 4
i(): Argument #1 ($x) must be of type int, string given
Too few arguments to function i(), 0 passed in %s on line 4 and exactly 1 expected
