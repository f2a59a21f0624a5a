--TEST--
$this where there is none
--FILE--
<?php
function plain() { var_dump(isset($this), empty($this), isset($this->a), $this->a ?? 1); }
class A { static function s() { return $this; } static function t() { $this->a = 1; } static function u() { $this->f(); } function w() { $r = &$this; $r = 1; byref($this); var_dump($this); } function x() { $this[0] = 1; } function y() { $this .= "a"; } }
function byref(&$a) { $a = 2; }
foreach (['plain', 'A::s', 'A::t', 'A::u', [new A, 'w'], [new A, 'x'], [new A, 'y'], fn() => $this ?? 1] as $f) try { $f(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
Using $this when not in object context
Using $this when not in object context
Using $this when not in object context
Using $this when not in object context
object(A)#1 (0) {
}
Cannot use object of type A as array
Object of class A could not be converted to string
Using $this when not in object context
