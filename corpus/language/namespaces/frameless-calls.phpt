--TEST--
A bare name that can only mean a builtin reads its variables last
--FILE--
<?php
namespace App;
function min($a, $b) { return $a; }
$a = 5; echo max($a, $a = 0), "\n";
$a = 5; echo min($a, $a = 0), "\n";
function f(integer $x) {}
--EXPECTF--
Warning: "integer" will be interpreted as a class name. Did you mean "int"? Write "\App\integer" or import the class with "use" to suppress this warning in %s on line 6
0
5
