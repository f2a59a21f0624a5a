--TEST--
A static property that is used as an instance's
--FILE--
<?php
class Counter { static $n = 1; protected static $hidden = 2; }
$c = new Counter;
var_dump(isset($c->n)); unset($c->n); var_dump($c->n); $c->n = 5; var_dump($c->n, Counter::$n); $c->n++; $r = &$c->n; var_dump($c, $c->n ?? 0);
try { $c->hidden; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { unset(Counter::$n); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
bool(false)

Notice: Accessing static property Counter::$n as non static in %s on line 4

Notice: Accessing static property Counter::$n as non static in %s on line 4

Warning: Undefined property: Counter::$n in %s on line 4
NULL

Notice: Accessing static property Counter::$n as non static in %s on line 4

Deprecated: Creation of dynamic property Counter::$n is deprecated in %s on line 4

Notice: Accessing static property Counter::$n as non static in %s on line 4
int(5)
int(1)

Notice: Accessing static property Counter::$n as non static in %s on line 4

Notice: Accessing static property Counter::$n as non static in %s on line 4
object(Counter)#1 (1) {
  ["n"]=>
  &int(6)
}
int(6)
Cannot access protected property Counter::$hidden
Attempt to unset static property Counter::$n
