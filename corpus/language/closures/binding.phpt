--TEST--
What a closure may be bound to
--FILE--
<?php
class Box { private $item = 1; function getter() { return function () { return $this->item; }; } static function maker() { return function () { return static::class; }; } }
class Crate extends Box {}
$static = static function () { return isset($this); };
var_dump($static->bindTo(new Box));
var_dump($static->call(new Box));
var_dump((new Box)->getter()->bindTo(null));
var_dump((function () {})->bindTo(new stdClass, 'stdClass'));
var_dump((function () {})->call(new stdClass));
var_dump((function () {})->bindTo(null, 'Missing'));
echo Box::maker()->bindTo(null, Crate::class)(), Box::maker()->bindTo(new Crate)(), Crate::maker()->bindTo(null)(), "\n";
$peek = function () { return $this->item; };
echo Closure::bind($peek, new Box, Box::class)(), $peek->call(new Box), "\n";
try { $peek->bindTo(new Box)(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { $peek->bindTo(new Box, []); } catch (Error $e) { echo $e->getMessage(), "\n"; }
echo (function () { return self::class; })->bindTo(new Box)(), "\n";
echo (function () { return __CLASS__ . get_called_class(); })->call(new Box), "\n";
--EXPECTF--
Warning: Cannot bind an instance to a static closure, this will be an error in PHP 9 in %s on line 5
NULL

Warning: Cannot bind an instance to a static closure, this will be an error in PHP 9 in %s on line 6
NULL

Warning: Cannot unbind $this of closure using $this, this will be an error in PHP 9 in %s on line 7
NULL

Warning: Cannot bind closure to scope of internal class stdClass, this will be an error in PHP 9 in %s on line 8
NULL

Warning: Cannot bind closure to scope of internal class stdClass, this will be an error in PHP 9 in %s on line 9
NULL

Warning: Class "Missing" not found in %s on line 10
NULL
CrateCrateBox
11
Cannot access private property Box::$item
Closure::bindTo(): Argument #2 ($newScope) must be of type object|string|null, array given
Closure
Box
